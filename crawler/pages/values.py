"""Values as pages write them. What cannot be read is None."""

import calendar
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import Any

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_COUNT = re.compile(r"\d+(?:[.,'’\s]\d{3}(?!\d))*")
_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年년]\s*(\d\d?)\s*[-/.月월]\s*(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.]\s?(\d\d?)[-/.]\s?(\d{4})")
_WORDED = re.compile(
    r"(?:(\d\d?)(?:st|nd|rd|th|er|º)?\W*(?:de |of )?)?([^\W\d]+)\.?,?\s+"
    r"(?:(\d\d?)(?:st|nd|rd|th)?,?\s+)?(?:del? )?(\d{4})"
)
_LONGEST_DATE = 300
_USUAL_LANGUAGES = ("en", "it", "el", "fr", "es", "de", "pt", "nl", "tr")
# The sites translate their category names. Under one name, scores compare across languages.
_CATEGORIES = {
    "value": "value for money|rapport qualité prix|qualità prezzo|rapporto qualità prezzo"
    "|calidad precio|relación calidad precio|preis leistungs verhältnis|αξία|değer",
    "service": "servizio|servicio|εξυπηρέτηση|hizmet",
    "food": "cuisine|cucina|cibo|comida|essen|φαγητό|yemek",
    "atmosphere": "ambiance|atmosfera|ambiente|atmósfera|ατμόσφαιρα|atmosfer",
    "location": "emplacement|situation géographique|posizione|ubicación|lage|τοποθεσία|konum",
    "cleanliness": "clean|propreté|pulizia|limpieza|sauberkeit|καθαριότητα|temizlik",
    "rooms": "chambres|camere|habitaciones|zimmer|δωμάτια|odalar",
    "sleep_quality": "literie|qualità del sonno|calidad del sueño|schlafqualität|ποιότητα ύπνου",
    "staff": "personnel|personale|personal|προσωπικό",
    "facilities": "services|équipements|servizi|instalaciones y servicios|ausstattung|παροχές",
    "comfort": "confort|komfort|άνεση",
    "free_wifi": "wifi gratis|wifi gratuito|kostenfreies wlan|δωρεάν wifi",
}
_CATEGORY_OF = {label: name for name, labels in _CATEGORIES.items() for label in labels.split("|")}


def loaded(text: object) -> Any:
    try:
        return json.loads(text, strict=False) if isinstance(text, str) else None
    except (ValueError, RecursionError):
        return None


def dig(data: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def keyed(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def objects(data: Any) -> Iterator[dict[str, Any]]:
    """Every object within JSON data, in the order of the text."""
    waiting = [data]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            yield item
            waiting.extend(reversed(item.values()))
        elif isinstance(item, list):
            waiting.extend(reversed(item))


def as_text(value: object) -> str | None:
    if isinstance(value, str):
        # A site that shortens a text can leave half an emoji, which is not valid Unicode.
        return value.encode("utf-8", "replace").decode()
    return str(value) if isinstance(value, int) else None


def as_number(value: object) -> float | None:
    if isinstance(value, str):
        found = _NUMBER.search(value)
        value = float(found[0].replace(",", ".")) if found else None
    return float(value) if isinstance(value, int | float) and abs(value) < 2**63 else None


def as_rating(text: str) -> float | None:
    """Reads "4,5", "bubble_45", and "4 of 5" in any word order."""
    if bubbles := re.search(r"bubble_(\d\d)", text):
        return int(bubbles[1]) / 10
    numbers = map(as_number, _NUMBER.findall(text)[:2])
    return min((abs(number) for number in numbers if number is not None), default=None)


def as_count(value: object) -> int | None:
    if isinstance(value, str):
        found = _COUNT.search(value)
        value = int(re.sub(r"\D", "", found[0])[:12]) if found else None
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**31 else None


def as_date(value: object, language: str = "en", *, month_is_enough: bool = False) -> date | None:
    """Reads Unix seconds, or a date within prose. A month stands for its last day."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value, UTC).date()
        if not isinstance(value, str):
            return None
        value = value[:_LONGEST_DATE]
        if found := _YEAR_FIRST.search(value):
            return date(*map(int, found.groups()))
        if found := _YEAR_LAST.search(value):
            day, month, year = map(int, found.groups())
            if month > 12 or (day <= 12 and language.lower() in ("en", "en-us")):
                day, month = month, day
            return date(year, month, day)
        for before, word, after, year_digits in _WORDED.findall(value):
            tongues = (language[:2].lower(), *_USUAL_LANGUAGES)
            named = next(filter(None, (_months(code).get(word.lower()) for code in tongues)), None)
            if named and (before or after or month_is_enough):
                last = calendar.monthrange(int(year_digits), named)[1]
                return date(int(year_digits), named, int(after or before or last))
    return None


def as_scores(pairs: Iterable[tuple[object, object]]) -> dict[str, float] | None:
    """Category scores by name, from (label, score) pairs."""
    scores = {}
    for label, value in pairs:
        if isinstance(label, str) and (name := _category(label)) and (score := as_number(value)):
            scores[name] = score
    return scores or None


@lru_cache(256)
def _category(label: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", label)).lower()
    return _CATEGORY_OF.get(words, words.replace(" ", "_"))


@cache
def _months(language: str) -> dict[str, int]:
    from dateparser.languages.loader import default_loader

    try:
        words = default_loader.get_locale(language).info
    except ValueError:
        return {}
    names = "january february march april may june july august september october november december"
    return {
        word.lower().rstrip("."): number
        for number, name in enumerate(names.split(), 1)
        for word in words[name]
    }
