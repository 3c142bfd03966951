"""Users' files in: tables of any shape become batches in the inbox."""

from etl.importing.reading import read_reviews
from etl.importing.runs import ImportedFile, import_files

__all__ = ["ImportedFile", "import_files", "read_reviews"]
