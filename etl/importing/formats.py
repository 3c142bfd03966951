"""From a document to its tables, in the format that its content shows."""

import re
import zipfile
from dataclasses import replace
from io import BytesIO

import charset_normalizer
import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from python_calamine import CalamineWorkbook

from etl.importing.delimited import check_lines, read_delimited, read_large_and_regular
from etl.importing.files import ZIP, Document, reporting_faults
from etl.importing.limits import check_shape, check_size
from etl.importing.nested import from_records, read_json
from etl.importing.tables import Table, cell_text, from_rows, text_column, unique_headers

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1253"]
_MARKUP = re.compile(r"(?i)\ufeff?\s*<(!doctype|\?xml|html|head|meta|style|body|table)\b")
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*((#|//|```).*\n\s*){0,20}(\{\s*["}]|\[\s*[\[{\]])')


def tables_in(document: Document) -> list[Table]:
    """A workbook has a table per sheet, and every other document one."""
    name, content = document.name, document.content
    with reporting_faults(name):
        if content.startswith(b"PAR1"):
            return [_read_parquet(name, content)]
        if content.startswith((ZIP, b"\xd0\xcf\x11\xe0")):
            return _read_workbook(name, content)
        if content.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
            raise ValueError("it is a PDF or a picture, not a table")
        if bytes(8) in content[:1000]:
            raise ValueError("it is not text")
        if not _JSON.match(content):
            check_lines(name, content)
            if table := read_large_and_regular(name, content, document.path):
                return [table]
        text = _decode(content)
        if _MARKUP.match(text):
            raise ValueError("it is HTML or XML inside, which a spreadsheet program may open")
        utf8 = text.encode()
        if _JSON.match(utf8):
            return [read_json(name, utf8)]
        recoded = utf8 != content and read_large_and_regular(name, utf8, None)
        return [recoded or read_delimited(name, text)]


def _decode(content: bytes) -> str:
    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    if not readings:
        raise ValueError("its encoding is none of UTF-8, UTF-16, Windows-1252 and Windows-1253")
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
    about = pq.read_metadata(pa.BufferReader(content))
    check_shape(name, about.num_rows, about.num_columns)
    check_size(name, sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
    # A text that many rows share is stored once, so it is measured before it is written out.
    # Asking a row group how its columns are encoded would abort the process on a damaged file.
    texts = [column.path for column in about.schema if column.physical_type == "BYTE_ARRAY"]
    try:
        rows = pq.ParquetFile(pa.BufferReader(content), read_dictionary=texts).read()
    except OSError:
        # Arrow cannot read the delta encodings that way.
        rows = pq.ParquetFile(pa.BufferReader(content)).read()
    rows.validate(full=True)
    check_size(name, sum(_size_written_out(chunk) for column in rows for chunk in column.chunks))
    lines = range(1, len(rows) + 1)
    if not all(map(_is_flat, rows.schema.types)):
        records = rows.to_pylist(maps_as_pydicts="lossy")
        return from_records(name, list(zip(lines, records, strict=True)))
    return Table(name, unique_headers(rows.column_names), list(map(_as_text, rows)), lambda: lines)


def _size_written_out(values: pa.Array) -> int:
    kind = values.type
    if pa.types.is_dictionary(kind) and not pa.types.is_primitive(kind.value_type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if pa.types.is_struct(kind):
        return sum(map(_size_written_out, values.flatten()))
    return _size_written_out(values.values) if pa.types.is_nested(kind) else values.nbytes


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
    if content.startswith(ZIP):
        check_size(name, _size_of_shared_texts(zipfile.ZipFile(BytesIO(content))))
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    tables = []
    for sheet in book.sheet_names:
        cells = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(False)
        rows = [list(map(cell_text, row)) if row.count("") < len(row) else [] for row in cells]
        label = name if len(book.sheet_names) == 1 else f"{name}/{sheet}"
        table = from_rows(label, rows, list(range(1, len(rows) + 1)), {})
        tables.append(replace(table, sheet=sheet))
    return tables


def _size_of_shared_texts(workbook: zipfile.ZipFile) -> int:
    """Excel stores a text once, and the reader copies it into every cell that has it."""
    parts = workbook.namelist()
    texts = b"".join(workbook.read(part) for part in parts if part.endswith("sharedStrings.xml"))
    sizes = {b"%d" % number: len(text) for number, text in enumerate(texts.split(b"</si>"))}
    return sum(
        sizes.get(number, 0)
        for part in parts
        if "/worksheets/" in part
        for number in re.findall(rb't="s"[^<]{0,99}<v>(\d+)', workbook.read(part))
    )
