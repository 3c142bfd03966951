"""Reading one cell: numbers, lists, languages, kinds of place, addresses and the sites' links.

Each function gives None for a value that it cannot read.
"""

import math
import re
from typing import NamedTuple

import orjson

from etl.importing.names import fold

_LANGUAGES = {
    "en": "xu english inglese anglais englisch ingles αγγλικα",
    "it": "italian italiano italien italienisch ιταλικα",
    "el": "gr greek greco grec griechisch griego ελληνικα",
    "fr": "french francese francais franzosisch frances γαλλικα",
    "de": "german tedesco allemand deutsch aleman γερμανικα",
    "es": "spanish spagnolo espagnol spanisch espanol ισπανικα",
    "pt": "xb portuguese",
    "nl": "dutch",
    "ru": "russian",
    "zh": "xt zhcn zhtw chinese",
}
_LANGUAGE_CODES = {fold(w): code for code, words in _LANGUAGES.items() for w in words.split()}
_KINDS = {
    "restaurant": r"restaur|ristorant|trattoria|pizzeria|eatery|tavern|\bcafe|εστιατορ|ταβερν",
    "hotel": r"hotel|hostel|hostal|alberg|auberge|ap+art|resort|\binn\b|motel|guest ?house|b ?& ?b"
    r"|breakfast|villa|lodg|pension|accommod|d.hotes|camping|wohnung|ξενοδοχ|καταλυμ",
    "attraction": "attraction",
}
_COUNTRIES = (
    "United Kingdom|Netherlands|France|Spain|España|Italy|Italia|Austria|Österreich|Germany"
    "|Deutschland|Greece|Ελλάδα|Switzerland|Schweiz|Suisse|Belgium|Portugal|Denmark|Norway|Mexico"
    "|Hungary|Croatia|Cyprus|Turkey|Finland"
)
_ADDRESSES = (
    re.compile(r"(?P<city>\w+),? (?P<code>[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b"),
    re.compile(r".*\b(?P<code>\d{4,5}(?: [A-Z]{2})?),? (?P<city>[^\d,]+?) ?(?:,\D*)?$"),
)
_NIGHTS = re.compile(r"(\d{1,3}) (?:night|nott|nuit|nacht|ubernacht|noche|νυχτ|διανυκτ|βραδ)")
_PARTY = re.compile(
    r"(?:couple|solo|group|famil|travell?ers? with friends|people with friends|coppia|famiglia"
    r"|grupp?[oe]|viaggiatore|voyageur|paar|alleinreis|pareja|persona que|ζευγαρι|οικογενεια|παρεα)"
)
_ROOM = re.compile(
    r"room(?!s)|suite|studio|ap+art|bungalow|double|twin|single|king|queen|camera|chambre|zimmer"
    r"|habitacion|δωματιο"
)


class Link(NamedTuple):
    """What the address of a site's page says."""

    source: str
    place_id: str
    place_kind: str | None
    place_url: str | None
    review_id: str | None = None


class Address(NamedTuple):
    city: str | None
    postal_code: str | None
    country: str | None


class Stay(NamedTuple):
    """What Booking's tags say."""

    trip_type: str | None
    room_type: str | None
    nights: int | None


def read_number(text: str) -> float | None:
    try:
        number = float(text.replace(",", ".").replace("−", "-").replace("_", "?"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def read_count(text: str) -> int | None:
    """7, 7.0, "1,204", or "Stayed 7 nights"."""
    found = re.fullmatch(
        r"[^\d-]*(\d{1,3}(?:[,.' \xa0\u202f]\d{3}){1,2}|\d{1,9})(?:[.,]0+)?\D*", text
    )
    if found:
        return int(re.sub(r"\D", "", found[1]))
    number = read_number(text)
    return int(number) if number is not None and number.is_integer() and 0 <= number < 1e9 else None


def read_nights(text: str) -> int | None:
    found = _NIGHTS.search(fold(text))
    return int(found[1]) if found else read_count(text)


def read_flag(text: str) -> bool | None:
    word = fold(text.strip())
    if word in ("true", "t", "yes", "1", "vero", "vrai", "wahr", "verdadero"):
        return True
    return False if word in ("false", "f", "no", "0", "falso", "faux", "falsch") else None


def read_list(text: str) -> list[str]:
    """A list as JSON or Python write it, or items between commas, bars or bullets."""
    try:
        if isinstance(items := orjson.loads(text), list):
            return [str(item) for item in items if item is not None]
    except orjson.JSONDecodeError:
        pass
    quoted = re.findall(r"""(['"])(.*?)\1(?=\s*[,\]])""", text) if text.startswith("[") else []
    items = [item for _, item in quoted] or re.split(r"[,;|•·\n]", text.strip("[]"))
    return [item.strip() for item in items if item.strip()]


def read_stay(text: str) -> Stay:
    tags = {tag.strip(): fold(tag.strip()) for tag in read_list(text)}
    rooms = [tag for tag, folded in tags.items() if _ROOM.search(folded)]
    parties = [tag for tag, folded in tags.items() if _PARTY.match(folded) and tag not in rooms]
    purposes = [tag for tag, folded in tags.items() if folded.startswith("business trip")]
    nights = [int(found[1]) for folded in tags.values() if (found := _NIGHTS.search(folded))]
    return Stay(
        next(iter(parties + purposes), None), next(iter(rooms), None), next(iter(nights), None)
    )


def read_language(text: str) -> str | None:
    word = re.split(r"[-_ ]", fold(text.strip()))[0]
    return _LANGUAGE_CODES.get(word) or (word if re.fullmatch("[a-z]{2,3}", word) else None)


def known_kind(text: str) -> str | None:
    return next((kind for kind, words in _KINDS.items() if re.search(words, fold(text))), None)


def read_kind(text: str) -> str:
    return known_kind(text) or text.strip().lower()


def read_source(text: str) -> str:
    name = text.strip().lower()
    site = re.search("booking|tripadvisor", name.replace(" ", ""))
    return site[0] if site else name


def read_address(text: str) -> Address:
    """The city is read only where a postal code shows where it stands."""
    text = text.strip()[:300]
    country = re.search(rf",? ({_COUNTRIES})$", text)
    rest = text[: country.start()] if country else text
    found = next(filter(None, (pattern.search(rest) for pattern in _ADDRESSES)), None)
    if found and (country or "," in rest):
        return Address(found["city"], found["code"], country[1] if country else None)
    return Address(None, None, country[1] if country else None)


def read_link(text: str) -> Link | None:
    if found := re.search(r"booking\.com/(?:hotel/(\w\w)|reviews/(\w\w)/hotel)/([^./?#]+)", text):
        page = f"{found[1] or found[2]}/{found[3]}"
        return Link("booking", page, "hotel", f"https://www.booking.com/hotel/{page}.html")
    if found := re.search(r"ShowUserReviews-g\d+-d(\d+)-r(\d+)", text):
        return Link("tripadvisor", found[1], None, None, found[2])
    if found := re.search(r"(Hotel|Restaurant|Attraction)_Review-g\d+-d(\d+)[^?#\s]*", text):
        page = re.sub(r"-or\d+-", "-", found[0])
        return Link(
            "tripadvisor", found[2], found[1].lower(), f"https://www.tripadvisor.com/{page}"
        )
    return None
