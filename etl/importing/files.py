"""From paths to tables: folders, archives, compression and formats, told by content."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any

import charset_normalizer
import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from db.errors import GuestlensError
from etl.importing.delimited import read_delimited, read_large_and_regular
from etl.importing.limits import MOST_BYTES, MOST_CELLS, refuse
from etl.importing.nested import from_records, read_json
from etl.importing.tables import Table, cell_text, from_rows, text_column, unique_headers

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht", ".har")
SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".parquet"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *PAGE_SUFFIXES),
    *(".zip", ".gz", ".bz2", ".xz", ".zst", ".tar", ".tgz"),
)
"""What is taken from a folder or an archive. A file that is named by itself may have any name."""

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1253"]
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[\[{\]])')
_UNPACKERS: dict[bytes, Callable[[BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_ASSET_FOLDERS = ("_files", "_file", "_fichiers", "-Dateien", "_archivos")
_DEEPEST_ARCHIVE = 3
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
    with _reading(path.name):
        _check_size(path.name, path.stat().st_size)
        whole = Document(path.name, path.read_bytes(), path if path.is_file() else None)
        size = 0
        for document in _unpack(whole, 0):
            _check_size(path.name, size := size + len(document.content))
            yield document


def tables_in(document: Document) -> list[Table]:
    """A workbook has a table per sheet, and every other document one."""
    name, content = document.name, document.content
    with _reading(name):
        if content.startswith(b"PAR1"):
            return [_read_parquet(name, content)]
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _read_workbook(name, content)
        if content.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
            raise ValueError("it is a PDF or a picture, not a table")
        if not _JSON.match(content) and (
            table := read_large_and_regular(name, content, document.path)
        ):
            return [table]
        text = _decode(content)
        utf8 = text.encode()
        if _JSON.match(utf8):
            return [read_json(name, utf8)]
        recoded = utf8 != content and read_large_and_regular(name, utf8, None)
        return [recoded or read_delimited(name, text)]


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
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


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise refuse(name, f"more than {MOST_BYTES // 10**9} GB of data")


def _unpack(document: Document, depth: int) -> Iterator[Document]:
    name, content = document.name, document.content
    if depth > _DEEPEST_ARCHIVE:
        raise refuse(name, f"archives within archives more than {_DEEPEST_ARCHIVE} deep")
    for magic, unpacker in _UNPACKERS.items():
        if content.startswith(magic):
            yield from _unpack(Document(name, _drain(name, unpacker(BytesIO(content)))), depth + 1)
            return
    if content[257:262] == b"ustar":
        with tarfile.open(fileobj=BytesIO(content)) as tar:
            for member in _wanted([entry.name for entry in tar if entry.isfile()]):
                inner = _drain(name, tar.extractfile(member) or BytesIO())
                yield from _unpack(Document(f"{name}/{member}", inner), depth + 1)
        return
    if content.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(BytesIO(content))
        _check_size(name, sum(member.file_size for member in archive.infolist()))
        if not _WORKBOOK_PARTS & set(archive.namelist()):
            for member in _wanted(archive.namelist()):
                yield from _unpack(Document(f"{name}/{member}", archive.read(member)), depth + 1)
            return
    yield document


def _drain(name: str, stream: IO[bytes]) -> bytes:
    content = BytesIO()
    while piece := stream.read(1 << 24):
        _check_size(name, content.tell() + len(piece))
        content.write(piece)
    return content.getvalue()


def _decode(content: bytes) -> str:
    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    if not readings:
        raise ValueError("it is not text")
    # Reviews that a scraper garbled can make valid UTF-8 look the worse reading.
    best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset)
    # UTF-8 with a few foreign bytes passes for Windows-1252, with every accent garbled.
    if best.encoding.startswith("cp") and not content.isascii():
        sound, spoiled = content.decode(errors="ignore"), content.decode(errors="replace")
        if len(sound) - len(sound.encode("ascii", "ignore")) > len(spoiled) - len(sound) > 0:
            line = spoiled.partition("\ufffd")[0].count("\n") + 1
            raise ValueError(f"it is UTF-8, but line {line} is cut off or in another encoding")
    return str(best)


def _read_parquet(name: str, content: bytes) -> Table:
    file = pq.ParquetFile(pa.BufferReader(content))
    about = file.metadata
    _check_size(name, sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
    if about.num_rows * about.num_columns > MOST_CELLS:
        raise refuse(name, f"more than {MOST_CELLS:,} cells")
    rows = file.read()
    lines = range(1, len(rows) + 1)
    if not all(map(_is_flat, rows.schema.types)):
        records = rows.to_pylist(maps_as_pydicts="lossy")
        return from_records(name, list(zip(lines, records, strict=True)))
    return Table(name, unique_headers(rows.column_names), list(map(_as_text, rows)), lambda: lines)


def _is_flat(kind: pa.DataType) -> bool:
    return not pa.types.is_nested(kind.value_type if _is_list(kind) else kind)


def _is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind))


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if _is_list(column.type):
        lists = column.to_pylist()
        return text_column([items and orjson.dumps(items, default=str).decode() for items in lists])
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    return column.cast(pa.string())


def _read_workbook(name: str, content: bytes) -> list[Table]:
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    tables = []
    for sheet in book.sheet_names:
        cells = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(False)
        rows = [list(map(cell_text, row)) for row in cells]
        label = name if len(book.sheet_names) == 1 else f"{name}/{sheet}"
        tables.append(from_rows(label, rows, list(range(1, len(rows) + 1)), {}))
    return tables
