"""Ratings in their usual spellings, and the scale that a file's ratings are on."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from etl.importing.cells import read_number
from etl.importing.names import fold

SITE_SCALES = {"booking": 10, "tripadvisor": 5}

_NUMBER = r"(\d{1,3}(?:[.,]\d+)?)"
_OF = "/|out of|of|su|sur|von|de|sobre|απο|στα|van"
_OUT_OF = re.compile(
    rf"(?<![\d/.-]){_NUMBER} ?(?:[^\W\d]+ )?(?:{_OF}) ?(\d{{1,3}})"
    r"(?:[.,]0)?(?![\d/])"
)
_BUBBLES = re.compile(r"bubble_(\d)([05])\b")
# Booking's pages give the number twice, once for screen readers.
_ALONE = re.compile(rf"[^\d-]{{0,25}}{_NUMBER}(?:\s+\1)?(\D{{0,25}})")
_STARS = re.compile(r"star|stell|etoile|stern|estrell|αστερ|bubble|[★⭐*]")
_WORDS = {
    word: number
    for words in ("one,two,three,four,five", "terrible,poor,average,very good,excellent")
    for number, word in enumerate(words.split(","), 1)
}
_IN_HEADER = re.compile(
    r"(?:\b([01]) ?(?:-|–|to|a|bis|εωσ) ?|/ ?|\b(?:of|su|sur|von|sobre|απο|στα|max) )"
    r"([3-9]|1[0-2]|20|100)\b(?!/)"
)


class Rating(NamedTuple):
    value: float
    scale: int | None = None
    """The scale, where the spelling states it."""


def read_rating(text: str) -> Rating | None:
    text = " ".join(fold(text[:100]).split())
    if (number := read_number(text)) is not None:
        return Rating(number)
    if found := _BUBBLES.search(text):
        return Rating(float(f"{found[1]}.{found[2]}"), 5)
    if found := _OUT_OF.search(text):
        return Rating(_number(found[1]), int(found[2])) if int(found[2]) > 1 else None
    if found := _ALONE.fullmatch(text):
        value = _number(found[1])
        if "%" in found[2]:
            return Rating(value, 100)
        return Rating(value, 5 if _STARS.search(found[2]) and value <= 5 else None)
    if re.fullmatch(
        r"[★⭐*]+½?[☆]*", glyphs := text.replace(" ", "").replace("1⁄2", "½").replace("\ufe0f", "")
    ):
        full = len(glyphs.rstrip("☆½"))
        return Rating(full + 0.5 * ("½" in glyphs), 5 if len(glyphs) <= 5 else 10)
    word = re.sub(r"[ _]stars?$", "", text)
    return Rating(_WORDS[word], 5) if word in _WORDS else None


def scale_in_header(header: str) -> int | None:
    found = _IN_HEADER.search(fold(header).replace("_", " "))
    return int(found[2]) if found else None


def starts_at_zero(header: str) -> bool:
    found = _IN_HEADER.search(fold(header).replace("_", " "))
    return bool(found and found[1] == "0")


def exceed(counts: Mapping[float, int], scale: int) -> bool:
    """Whether more numbers are above the scale than slips could explain."""
    return 4 * sum(n for value, n in counts.items() if value > scale) > sum(counts.values())


def are_shares(counts: Mapping[float, int]) -> bool:
    """A spreadsheet stores 80% as 0.8."""
    return min(counts) >= 0 and max(counts) <= 1 and any(value % 1 for value in counts)


def scale_of_values(counts: Mapping[float, int]) -> int:
    """The scale that bare numbers are on, whatever a few slips say.

    50 stands for Tripadvisor's way of writing 1 to 5 as 10 to 50.
    """
    shares: Counter[int] = Counter()
    for value, count in counts.items():
        shares[next((top for top in (5, 10, 20, 50) if value <= top), 100)] += count
    total = shares.total()
    if 10 * (shares[20] + shares[50] + shares[100]) > 3 * total:
        tens = sum(count for value, count in counts.items() if value % 5 == 0 and 10 <= value <= 50)
        if 10 * tens >= 9 * total:
            return 50
        return 100 if 10 * (shares[50] + shares[100]) > total else 20
    is_one_slip = shares[10] == 1 and total >= 10
    return 10 if 20 * shares[10] > total and not is_one_slip else 5


def _number(text: str) -> float:
    return float(text.replace(",", "."))
