"""Each review's language and cleaned terms."""

import pyarrow as pa
import pyarrow.compute as pc

from analysis.text.corpus import Corpus
from etl.jobs import Job
from etl.results import replace_rows


def run(job: Job) -> None:
    job.progress("Cleaning the reviews' texts")
    tables = [_cleaned(piece) for corpus in job.changed().values() for piece in corpus.slices()]
    with job.storing() as connection:
        if tables:
            rows = pa.concat_tables(tables)
            replace_rows(connection, "cleaned_reviews", rows, within=rows.select(["review_id"]))


def _cleaned(corpus: Corpus) -> pa.Table:
    stem_ids, offsets = corpus.tokens.terms(corpus.review_offsets)
    stems = pa.array(corpus.tokens.vocabulary.stems, pa.string()).take(stem_ids)
    return pa.table(
        {
            "review_id": corpus.reviews["review_id"],
            "revision": corpus.reviews["revision"],
            "language": pa.repeat(corpus.language.code, len(corpus)),
            "terms": pc.binary_join(pa.LargeListArray.from_arrays(offsets, stems), " "),
        }
    )
