"""Users' files in: tables of any shape become batches in the inbox."""

from etl.importing.columns import FIELDS
from etl.importing.files import SUFFIXES, files_in
from etl.importing.options import Options, Unsettled, read_corrections
from etl.importing.reading import Reading, read_reviews, read_to_score
from etl.importing.runs import ImportedFile, import_files, preview

__all__ = [
    "FIELDS",
    "SUFFIXES",
    "ImportedFile",
    "Options",
    "Reading",
    "Unsettled",
    "files_in",
    "import_files",
    "preview",
    "read_corrections",
    "read_reviews",
    "read_to_score",
]
