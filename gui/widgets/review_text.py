"""A review as the guest wrote it, in HTML, with the telling words marked."""

import html
import re
from itertools import pairwise

from gui import theme
from gui.queries.reviews import Span
from gui.queries.scope import Row
from gui.wording import TRAVELLERS, capitalised, count_of, day, joined, shortened

_ATTACHED = re.compile("^(?:[\u0300-\u036f\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*")
_PREFIXES = {
    "title": "",
    "text": "",
    "liked": "Liked",
    "disliked": "Disliked",
    "tip": "Tip",
    "reply": "Reply",
}


def rating_of(review: Row) -> str:
    rating, scale = review["rating"], review["rating_scale"]
    return "" if rating is None else f"{rating:g}" + (f"/{scale}" if scale else "")


def facts_of(review: Row, *, reason: bool = False) -> str:
    votes = review["helpful_votes"]
    return joined(
        day(review["review_date"]),
        TRAVELLERS.get(review["traveller"]),
        review["room_type"],
        votes and count_of(votes, "helpful vote"),
        reason and review["reason"] and capitalised(review["reason"]),
    )


def quotation(quote: Row) -> str:
    """A clause of a review, as plain text, with its day."""
    words = shortened(quote["quote"], 200)
    return f"“{words}”" + (f" ({day(quote['day'])})" if quote["day"] else "")


def words_of(review: Row, room: int | None) -> tuple[str, bool]:
    """The HTML, and whether a text was cut to `room` characters around what was sought in it."""
    muted, lines, cut = theme.current().muted, [], False
    for field, prefix in _PREFIXES.items():
        if not (text := review[field]):
            continue
        spans = [span for span in review["spans"] if span.field == field]
        start, end = 0, len(text)
        if room and len(text) > 1.2 * room:
            sought = [span for span in spans if span.sought]
            if sought and sought[0].end > room:
                start = text.rfind(" ", 0, max(0, sought[0].start - room // 3)) + 1
            end, cut = min(end, start + room), True
            if end < len(text):
                end = max(end - 20, text.rfind(" ", start, end))
        words = _marked(text, spans, start, end)
        if field == "title":
            words = f'<span style="font-weight: 600">{words}</span>'
        elif field == "reply":
            words = f'<span style="color: {muted}">{prefix}: {words}</span>'
        elif prefix:
            words = f'<span style="color: {muted}">{prefix}:</span> {words}'
        lines.append(words)
    said = lines or [f'<span style="color: {muted}">The guest gave only a rating.</span>']
    return "".join(f'<div style="line-height: 118%">{line}</div>' for line in said), cut


def key_to_marks(*, about_aspect: bool) -> str:
    names = ("praise", "complaint") if about_aspect else ("raised", "lowered")
    good, bad = (
        _marked(name, [Span("", 0, len(name), kind)], 0, len(name))
        for name, kind in zip(names, ("positive", "negative"), strict=True)
    )
    return (
        f"Marked: {good} and {bad}"
        if about_aspect
        else f"Marked: the words that {good} and {bad} the score most"
    )


def _marked(text: str, spans: list[Span], start: int, end: int) -> str:
    """HTML for `text[start:end]`. Where spans overlap, the later one shows."""
    colours = theme.current()
    tints = {"positive": colours.good, "negative": colours.bad, "match": "#f0c000"}
    # A mark must not part an emoji from its skin tone, nor a letter from its accent.
    ends = (at for span in spans for at in (span.start, span.end) if start < at < end)
    cuts = {start, end, *(at + len(_ATTACHED.findall(text[at:end])[0]) for at in ends)}
    pieces = ["…" if start else ""]
    for left, right in pairwise(sorted(cuts)):
        piece = re.sub(r"\s*\n\s*", "<br>", html.escape(text[left:right]))
        if over := [span.kind for span in spans if span.start <= left < span.end]:
            tint = theme.faded(tints[over[-1]], 0.4 if over[-1] == "match" else 0.22)
            line = "; text-decoration: underline" if over[-1] == "negative" else ""
            colour = tint.name(tint.NameFormat.HexArgb)
            piece = f'<span style="background-color: {colour}{line}">{piece}</span>'
        pieces.append(piece)
    return "".join(pieces) + ("…" if end < len(text) else "")
