"""Tidying whole columns of text: padding, fillers, markup and the marks of a cut text."""

import html
import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from db.placeholders import PLACEHOLDER

# "Nothing" is no filler: guests type it.
_FILLERS = "- -- — – None Null NaN NaT N/A NA #N/A <NA> \\N [] undefined"
_SPELLINGS = [
    "",
    *(
        case(word)
        for word in _FILLERS.split()
        for case in (str, str.lower, str.upper, str.capitalize)
    ),
]
_MORE = r"(?:Read more|More|Più|Plus|Mehr|Más|Περισσότερα)"
_CUT = re.compile(rf"(\.\.\.|…)\s*{_MORE}$")
_ROUGH = r"[\x00\t\r\n\x{a0}\x{300}-\x{36f}]|\S  +\S"
# Booking's older pages start the liked and disliked texts with an icon, which is a Korean letter.
_ROUGH_PROSE = r"[\x00\r\x{300}-\x{36f}]|<br|&#?\w+;|^[눇눉]"
_SHORTEST_CUT_TEXT = 200


def tidy(column: pa.ChunkedArray, *, prose: bool = False) -> pa.ChunkedArray:
    """Without padding, with accents joined to their letters, and empty in place of a filler.

    Prose also gets plain line ends and loses what a web page leaves in it. In a name or a number,
    any white space is one space.
    """
    marked = pc.match_substring_regex(column, _ROUGH_PROSE if prose else _ROUGH).fill_null(False)
    if pc.any(marked).as_py():
        mend = _plain_prose if prose else _plain
        mended = pa.array(map(mend, column.filter(marked).to_pylist()), pa.string())
        whole = pc.replace_with_mask(column.combine_chunks(), marked.combine_chunks(), mended)
        column = pa.chunked_array([whole])
    column = pc.utf8_trim_whitespace(column)
    is_filler = pc.is_in(column, pa.array(_SPELLINGS))
    return blank(column, pc.or_kleene(is_filler, pc.match_substring_regex(column, PLACEHOLDER)))


def blank(column: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(where, None, column) if pc.any(where).as_py() else column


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


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def _plain_prose(text: str) -> str:
    text = unicodedata.normalize("NFC", text).replace("\0", "").lstrip("눇눉")
    text = re.sub(r"\r\n?|<br ?/?>", "\n", text)
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
