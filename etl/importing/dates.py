"""Dates as people and sites spell them. Nothing that a value leaves out is guessed, except that a
month alone stands for its first day.
"""

import calendar
import importlib
import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache

from etl.importing.names import fold

TIME_OF_DAY = r"[T ]\d\d?:\d\d(:\d\d)?([.,]\d+)?"

# Where two languages give one word to different months, the earlier language has it.
_LANGUAGES = "en it fr de es el pt nl pl ru tr sv da nb fi cs ro hu uk bg ca id"
_MONTHS = "january february march april may june july august september october november december"
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?)|月|월|$)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_SHORT = re.compile(r"(?<![\d:/.-])(\d\d)([-/.])(\d\d)\2(\d\d)(?![\d:])")
# Excel shows a month as Mar-25.
_SHORT_MONTH = re.compile(r"([^\W\d_]{3,})\.?-(\d\d)")
_MONTH_AND_YEAR = re.compile(r"(?:^|[^\d/.-])(\d\d?)[-/.](\d{4})$")
_DAY = r"(?<!\d)(\d\d?)(?:\.?(?:st|nd|rd|th|er|o|°|ησ?))?"
_WORD = r"([^\W\d_]{3,})"
_GAP = r"[ ,./-]*(?:(?:de|del|of|του) )?"
_SPELLED = (
    (re.compile(rf"{_DAY}{_GAP}{_WORD}{_GAP}(\d{{4}})(?!\d)"), "dmy"),
    (
        re.compile(rf"{_WORD}{_GAP}{_DAY}(?:[ ,./-]+)(?:[\d:]{{8}} (?:\S+ )?)?(\d{{4}})(?!\d)"),
        "mdy",
    ),
    (re.compile(rf"(?<!\d)(\d{{4}}){_GAP}{_WORD}{_GAP}{_DAY}(?!\d)"), "ymd"),
    (re.compile(rf"{_DAY}[ /-]{_WORD}\.?[ /-](\d\d)(?![\d:])"), "dmy"),
    (re.compile(rf"{_WORD}{_GAP}(\d{{4}})(?!\d)"), "my"),
)
_YEARS = range(1990, 2100)


def read_date(text: str, day_first: bool | None = None) -> date | None:
    """The date in `text`. One that reads both ways is None unless `day_first` is given."""
    return _read(text, day_first)[0]


def is_month_alone(text: str) -> bool:
    return _read(text, True)[1]


def order_evidence(texts: Iterable[str]) -> tuple[list[str], list[str], list[str]]:
    """Of the dates in figures: those that are day first, month first, and could be either."""
    day_first, month_first, either = [], [], []
    for text in texts:
        if _YEAR_FIRST.search(text) or not (found := _YEAR_LAST.search(text)):
            continue
        first, second = int(found[1]), int(found[3])
        if 12 < first <= 31 and second <= 12:
            day_first.append(text)
        elif 12 < second <= 31 and first <= 12:
            month_first.append(text)
        elif first != second and max(first, second) <= 12:
            either.append(text)
    return day_first, month_first, either


def year_evidence(texts: Iterable[str]) -> tuple[bool | None, str]:
    """Whether dates such as 25-03-14 start with the year, or None if that is open, and one of them.

    No review is from the future, and a file's years lie closer together than its days.
    """
    found = [_SHORT.search(text) for text in texts if _YEAR_LAST.search(text)]
    short = [each for each in found if each]
    if not short or len(short) < len(found):
        return False, ""
    example, this_year = short[0][0], date.today().year % 100
    firsts, lasts = ({int(each[part]) for each in short} for part in (1, 4))
    if not 10 <= max(firsts) <= this_year or not all(_date(e[1], e[3], e[4]) for e in short):
        return False, example
    lead = (max(lasts) - min(lasts)) - (max(firsts) - min(firsts))
    if lead < -2:
        return False, example
    is_sure = (lead >= 15 and len(lasts) > 3) or (lead >= 0 and max(lasts) > this_year + 1)
    return is_sure or None, example


def with_century(text: str) -> str:
    """A date whose two-digit year comes first, as one that cannot be misread."""
    return _SHORT.sub(r"20\1-\3-\4", text)


def _read(text: str, day_first: bool | None) -> tuple[date | None, bool]:
    """The date, and whether only its month was given."""
    text = " ".join(fold(text[:200]).split())
    if re.fullmatch(r"\d{5,13}([.,]\d+)?", text):
        return _from_number(int(re.split("[.,]", text)[0])), False
    if found := _YEAR_FIRST.search(text):
        return _date(found[1], found[2], found[3] or 1), not found[3]
    if found := _YEAR_LAST.search(text):
        first, second = int(found[1]), int(found[3])
        if day_first is None:
            if first != second and max(first, second) <= 12:
                return None, False
            day_first = first > 12
        day, month = (first, second) if day_first else (second, first)
        return _date(found[4], month, day), False
    if found := _MONTH_AND_YEAR.search(text):
        return _date(found[2], found[1], 1), True
    if (found := _SHORT_MONTH.fullmatch(text)) and int(found[2]) <= date.today().year % 100:
        return _date(found[2], _month(found[1]), 1), True
    for pattern, order in _SPELLED:
        for found in pattern.finditer(text):
            parts = dict(zip(order, found.groups(), strict=True))
            if month := _month(parts["m"]):
                return _date(parts["y"], month, parts.get("d", 1)), "d" not in parts
    return None, False


def _from_number(number: int) -> date | None:
    """20240131, a spreadsheet's count of days, or Unix seconds or milliseconds."""
    if number // 10_000 in _YEARS:
        return _date(number // 10_000, number // 100 % 100, number % 100)
    if 36_526 <= number < 60_000:
        return date(1899, 12, 30) + timedelta(number)
    seconds = number // 1000 if number > 10**11 else number
    return date(1970, 1, 1) + timedelta(seconds=seconds) if 9e8 < seconds < 4e9 else None


def _date(year: int | str, month: int | str, day: int | str) -> date | None:
    year, month, day = int(year), int(month), int(day)
    if year < 100:
        year += 2000 if year < 90 else 1900
    if year in _YEARS and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]:
        return date(year, month, day)
    return None


def _month(word: str) -> int:
    """0 for a word that is no month. English needs no language data, which is slow to import."""
    for number, name in enumerate(_MONTHS.split(), 1):
        if word in (name, name[:3]):
            return number
    return _foreign_months().get(word, 0)


@cache
def _foreign_months() -> dict[str, int]:
    months: dict[str, int] = {}
    for language in _LANGUAGES.split():
        words = importlib.import_module(f"dateparser.data.date_translation_data.{language}").info
        for number, name in enumerate(_MONTHS.split(), 1):
            for word in words[name]:
                months.setdefault(fold(word).rstrip("."), number)
    return months
