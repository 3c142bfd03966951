"""The web pages that a browser has saved into a folder."""

from contextlib import suppress
from pathlib import Path

from db.errors import GuestlensError
from gui.queries.extract import Extract

Signatures = dict[str, list[int]]


def signatures(_: Extract, folder: Path) -> Signatures:
    """The size and time of each page in the folder or below it, by its path within the folder."""
    from etl.importing import files_in
    from etl.importing.files import PAGE_SUFFIXES

    if not folder.is_dir():
        raise GuestlensError(f"The watched folder {folder} is gone. Choose another.")
    found = {}
    # The folder may have no files yet, and a browser renames those that it is saving.
    with suppress(GuestlensError, FileNotFoundError):
        for path in files_in([folder]):
            if path.suffix.lower() in PAGE_SUFFIXES:
                state = path.stat()
                found[path.relative_to(folder).as_posix()] = [state.st_size, state.st_mtime_ns]
    return found
