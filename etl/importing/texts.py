"""Tidying whole columns of text: padding, fillers, markup and the marks of a cut text."""

import html
import re
import unicodedata
from collections.abc import Callable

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
_GUARDED = r"^'+[=+\-@\t\r]"
_SHORTEST_CUT_TEXT = 200
_ROWS_AT_ONCE = 8192


def tidy(column: pa.ChunkedArray, *, prose: bool = False) -> pa.ChunkedArray:
    """Without padding, with accents joined to their letters, and empty in place of a filler.

    Prose also gets plain line ends and loses what a web page leaves in it. In a name or a number,
    any white space is one space.
    """

    def tidied(texts: pa.Array) -> pa.Array:
        rough = pc.match_substring_regex(texts, _ROUGH_PROSE if prose else _ROUGH)
        texts = pc.utf8_trim_whitespace(_mended(texts, rough, _plain_prose if prose else _plain))
        is_placeholder = pc.match_substring_regex(texts, PLACEHOLDER)
        return blank(texts, pc.or_kleene(pc.is_in(texts, fillers), is_placeholder))

    fillers = pa.array(_SPELLINGS)
    return _piecewise(column, tidied)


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
    return _piecewise(
        column,
        lambda texts: _mended(texts, pc.match_substring_regex(texts, _GUARDED), lambda t: t[1:]),
    )


def _piecewise(column: pa.ChunkedArray, change: Callable[[pa.Array], pa.Array]) -> pa.ChunkedArray:
    """A few odd values then cost a copy of their pieces, and not of the whole column."""
    pieces = (
        chunk.slice(start, _ROWS_AT_ONCE)
        for chunk in column.chunks
        for start in range(0, len(chunk), _ROWS_AT_ONCE)
    )
    return pa.chunked_array(list(map(change, pieces)), pa.string())


def _mended(texts: pa.Array, marked: pa.Array, mend: Callable[[str], str]) -> pa.Array:
    if not marked.true_count:
        return texts
    mended = pa.array(map(mend, texts.filter(marked).to_pylist()), pa.string())
    return pc.replace_with_mask(texts, marked, mended)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def _plain_prose(text: str) -> str:
    text = unicodedata.normalize("NFC", text).replace("\0", "").lstrip("눇눉")
    text = re.sub(r"\r\n?|<br ?/?>", "\n", text)
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)
