"""Each review's language and cleaned terms."""

import pyarrow as pa
import pyarrow.compute as pc

from analysis.text.corpus import Corpus
from etl.jobs import Job


def run(job: Job) -> None:
    job.progress("Cleaning the reviews' texts")
    corpora = job.arrived().values()
    job.forget((corpus.reviews for corpus in corpora), "cleaned_reviews")
    for corpus in corpora:
        for rows in corpus.map(_cleaned):
            job.draft.add("cleaned_reviews", rows)


def _cleaned(corpus: Corpus) -> pa.Table:
    stem_ids, offsets = corpus.tokens.terms(corpus.review_offsets)
    stems = corpus.tokens.vocabulary.stem_array.take(stem_ids)
    return pa.table(
        {
            **{name: corpus.reviews[name] for name in ("review_id", "revision", "kind")},
            "language": pa.repeat(corpus.language.code, len(corpus)),
            "terms": pc.binary_join(pa.LargeListArray.from_arrays(offsets, stems), " "),
        }
    )
