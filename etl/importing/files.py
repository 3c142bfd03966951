"""From paths to documents: folders, archives and compression, told by content."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa
from python_calamine import CalamineError

from db.errors import GuestlensError
from etl.importing import limits
from etl.importing.limits import check_size, refuse

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht", ".har")
SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".parquet"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *PAGE_SUFFIXES),
    *(".zip", ".gz", ".bz2", ".xz", ".zst", ".tar", ".tgz"),
)
"""What is taken from a folder or an archive. A file that is named by itself may have any name."""

ZIP = b"PK\x03\x04"

_UNPACKERS: dict[bytes, Callable[[BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_ASSET_FOLDERS = ("_files", "_file", "_fichiers", "-Dateien", "_archivos")
_UNREADABLE = (
    *(OSError, EOFError, ValueError, RuntimeError, CalamineError, pa.ArrowException),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)


@dataclass(frozen=True)
class Document:
    """An unpacked file. `path` is where exactly these bytes lie, if they were not packed."""

    name: str
    content: bytes
    path: Path | None = None


def files_in(paths: Iterable[Path | str]) -> list[Path]:
    """The named files, and those within the named folders, each once."""
    found = []
    for path in (Path(path).expanduser() for path in paths):
        if path.is_dir():
            every = [
                file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()
            ]
            inside = sorted(path / name for name in _wanted(every))
            if not inside:
                raise GuestlensError(f"{path} holds no file of reviews. Name another folder.")
            found += inside
        elif path.exists():
            found.append(path)
        else:
            raise GuestlensError(f"There is no file or folder {path}. Check its name.")
    return list(dict.fromkeys(found))


def documents_in(path: Path) -> Iterator[Document]:
    """The file itself or, if it is compressed or an archive, what it holds."""
    with reporting_faults(path.name):
        check_size(path.name, path.stat().st_size)
        whole = Document(path.name, path.read_bytes(), path if path.is_file() else None)
        yield from _Unpacking(path.name, len(whole.content)).documents(whole)


@contextmanager
def reporting_faults(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise GuestlensError(
            f"There is too little memory to read {name}. Split it, or close other programs."
        ) from error
    except _UNREADABLE as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise GuestlensError(
            f"Cannot read {name} ({cause}). Save or download it again, as CSV, Excel or JSON."
        ) from error


def _wanted(names: list[str]) -> list[str]:
    """Those of a folder's or an archive's files that may hold reviews."""
    paths = {name: PurePosixPath(name) for name in names}
    # A browser saves a page's pictures and scripts in a folder named after it.
    pages = [path for path in paths.values() if path.suffix.lower().startswith(".htm")]
    assets = tuple(f"{page.with_suffix('')}{end}/" for page in pages for end in _ASSET_FOLDERS)
    return [
        name
        for name, path in paths.items()
        if path.suffix.lower() in SUFFIXES
        and not name.startswith(assets)
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    ]


class _Unpacking:
    """Everything within one packed file counts towards its limits."""

    def __init__(self, name: str, packed_size: int) -> None:
        self.name, self.size, self.files = name, 0, 0
        self.most = max(limits.ALWAYS_UNPACKED, limits.MOST_GROWTH * packed_size)

    def documents(self, document: Document, depth: int = 0) -> Iterator[Document]:
        if depth > limits.DEEPEST_ARCHIVE:
            raise refuse(self.name, f"archives more than {limits.DEEPEST_ARCHIVE} deep")
        is_packed = False
        for inner in self._within(document.name, document.content):
            is_packed = True
            yield from self.documents(inner, depth + 1)
        if not is_packed:
            yield document

    def _within(self, name: str, content: bytes) -> Iterator[Document]:
        for magic, unpacker in _UNPACKERS.items():
            if content.startswith(magic):
                yield Document(name, self._drain(unpacker(BytesIO(content))))
                return
        if content[257:262] == b"ustar":
            with tarfile.open(fileobj=BytesIO(content)) as tar:
                members = {entry.name: entry for entry in tar if entry.isfile()}
                for member in self._chosen(list(members)):
                    stream = tar.extractfile(members[member]) or BytesIO()
                    yield Document(f"{name}/{member}", self._drain(stream))
        elif content.startswith(ZIP):
            archive = zipfile.ZipFile(BytesIO(content))
            self._count(sum(member.file_size for member in archive.infolist()))
            if not _WORKBOOK_PARTS & set(archive.namelist()):
                for member in self._chosen(archive.namelist()):
                    with archive.open(member) as packed:
                        # Asked for everything, it would not stop at the size that was stated.
                        inner = packed.read(archive.getinfo(member).file_size + 1)
                    yield Document(f"{name}/{member}", inner)

    def _chosen(self, names: list[str]) -> list[str]:
        if not (wanted := _wanted(names)):
            raise GuestlensError(f"{self.name} holds no file of reviews. Name another file.")
        self.files += len(wanted)
        if self.files > limits.MOST_PACKED_FILES:
            raise refuse(self.name, f"more than {limits.MOST_PACKED_FILES:,} files")
        return wanted

    def _drain(self, stream: IO[bytes]) -> bytes:
        content = BytesIO()
        while piece := stream.read(1 << 22):
            self._count(len(piece))
            content.write(piece)
        return content.getvalue()

    def _count(self, size: int) -> None:
        self.size += size
        check_size(self.name, self.size)
        if self.size > self.most:
            raise GuestlensError(
                f"{self.name} unpacks to over {limits.MOST_GROWTH} times its size, which is past "
                "the limit. If it does hold reviews, unpack it or save it as CSV first."
            )
