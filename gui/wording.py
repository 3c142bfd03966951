"""How figures and names are put on screen and in reports."""

import html
import re
from datetime import date

TOO_FEW = "too few to say"
POLARITIES = {"positive": "Positive", "negative": "Negative", "neutral": "No opinion"}
SIDES = {"positive": "Praise", "negative": "Complaint"}
TRAVELLERS = {
    "business": "Business",
    "couple": "Couples",
    "family": "Families",
    "friends": "Friends and groups",
    "solo": "Solo travellers",
}
_SOURCES = {"booking": "Booking.com", "tripadvisor": "Tripadvisor", "file": "Your file"}
# Sentences that tell how to go on in a terminal, and what to say in the app instead.
_IN_THE_APP = {
    "--place": "Import it again, and type the place's name in the preview.",
    "--kind": "If it is a restaurant, choose that kind in the preview.",
    "--scale": "Import it again, and choose the rating scale in the preview.",
    "--dates": "Import it again, and choose the order of day and month in the preview.",
    "--column": "Import it again, and say in the preview what its columns hold.",
    "--gaps": "To look again, choose Fetch what is missing.",
    "--reparse": "Collect these places again after an update of Guestlens.",
    "--min-reviews": "Collect more reviews first.",
    "guestlens restore": "Open a backup from the Workspace menu.",
    "--write": "The app's queries can only read.",
}
_FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]|\bguestlens [a-z]")


def without_commands(message: str, *, advice: bool = True) -> str:
    """A message without the sentences that name commands, or with `advice` in their place."""

    def reword(sentence: str) -> str:
        if not _FOR_A_TERMINAL.search(sentence):
            return sentence
        return next((new for old, new in _IN_THE_APP.items() if advice and old in sentence), "")

    lines = (re.split(r"(?<=\.) ", line) for line in message.split("\n"))
    return "\n".join(" ".join(filter(None, map(reword, line))) for line in lines)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def kind_name(kind: str) -> str:
    return capitalised(kind) + ("" if kind.endswith("s") else "s")


def as_words(name: str) -> str:
    """A column's name as a heading."""
    return capitalised(name.replace("_", " "))


def source_name(source: str) -> str:
    return _SOURCES.get(source) or capitalised(source)


def count_of(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def percent(share: float | None) -> str:
    return TOO_FEW if share is None else f"{share:.0%}"


def number_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1 else f"{value:.3f}".rstrip("0").rstrip(".")
    return str(value)


def day(when: date | None) -> str:
    return f"{when.day} {when:%b %Y}" if when else "Undated"


def period(since: date | None, until: date | None) -> str:
    if since and until:
        return f"{day(since)} to {day(until)}"
    if since or until:
        return f"From {day(since)}" if since else f"Until {day(until)}"
    return "All dates"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def joined(*parts: object) -> str:
    return "  ·  ".join(str(part) for part in parts if part)


def as_html(text: str) -> str:
    """Markup that shows `text` as it is, for the places where Qt would interpret it."""
    return "<span>" + html.escape(text).replace("\n", "<br>") + "</span>"
