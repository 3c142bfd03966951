"""Tidying whole columns of text: padding, fillers, markup and the marks of a cut text."""

import html
import re

import pyarrow as pa
import pyarrow.compute as pc

# "Nothing" is no filler: guests type it.
_FILLERS = (
    *(
        "",
        "-",
        "--",
        "—",
        "–",
        "None",
        "Null",
        "NaN",
        "NaT",
        "N/A",
        "NA",
        "#N/A",
        "<NA>",
        "\\N",
        "[]",
    ),
    *("undefined", "No Negative", "No Positive"),
    "There are no comments available for this review",
    "This guest didn't leave a comment",
    "This guest didn’t leave a comment",
    "This review has been hidden because it doesn't meet our guidelines",
    "L'ospite non ha lasciato un commento",
    "Ce client n'a pas laissé de commentaire",
    "Dieser Gast hat keinen Kommentar hinterlassen",
    "Esta entrada no tiene comentarios",
)
_SPELLINGS = sorted(
    {
        spelling + stop
        for filler in _FILLERS
        for spelling in (filler, filler.lower(), filler.upper(), filler.capitalize())
        for stop in (("", ".") if len(filler) > 20 else ("",))
    }
)
_MORE = r"(?:Read more|More|Più|Plus|Mehr|Más|Περισσότερα)"
_CUT = re.compile(rf"(\.\.\.|…)\s*{_MORE}$")
_NEEDS_CARE = r"\r|<br|&#?\w+;|^[눇눉]"
_SHORTEST_CUT_TEXT = 200


def tidy(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without padding, and empty in place of a filler."""
    column = pc.utf8_trim_whitespace(column)
    return blank(column, pc.is_in(column, pa.array(_SPELLINGS)))


def blank(column: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(where, None, column) if pc.any(where).as_py() else column


def tidy_prose(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Also with plain line ends, and without what a web page leaves in a text."""
    column = tidy(column)
    marked = pc.match_substring_regex(column, _NEEDS_CARE).fill_null(False)
    if not pc.any(marked).as_py():
        return column
    plain = pa.array(map(_plain, column.filter(marked).to_pylist()), pa.string())
    return pa.chunked_array(
        [pc.replace_with_mask(column.combine_chunks(), marked.combine_chunks(), plain)]
    )


def without_cut_marks(column: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """The texts without the "More" link that ends a cut one, and which of them are cut."""
    linked = pc.match_substring_regex(column, _CUT.pattern)
    if pc.any(linked).as_py():
        column = pc.replace_substring_regex(column, _CUT.pattern, r"\1")
    is_long = pc.greater(pc.binary_length(column), _SHORTEST_CUT_TEXT)
    return column, pc.or_(linked, pc.and_(is_long, pc.ends_with(column, "…")))


def without_formula_guard(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Take off the apostrophe with which an export keeps a cell from being a formula."""
    if not pc.any(pc.starts_with(column, "'")).as_py():
        return column
    return pc.replace_substring_regex(column, r"^'('*[=+\-@\t\r])", r"\1", max_replacements=1)


def _plain(text: str) -> str | None:
    text = re.sub(r"\r\n?|<br ?/?>", "\n", text).lstrip("눇눉")
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text).strip() or None
