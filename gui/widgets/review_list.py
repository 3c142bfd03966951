"""Reviews as the guests wrote them, with the telling words marked."""

import html
from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from gui import theme
from gui.queries.reviews import Span
from gui.queries.scope import Row
from gui.state import State
from gui.widgets.basics import Line, button, column, label, literal, markup, row
from gui.wording import TRAVELLERS, aspect_name, count_of, day, joined

_PREFIXES = {"text": "", "liked": "Liked", "disliked": "Disliked", "tip": "Tip", "reply": "Reply"}
_SIGNS = {"positive": "+", "negative": "−"}


def marked(text: str, spans: list[Span], start: int = 0, end: int | None = None) -> str:
    """HTML for `text[start:end]`. Where spans overlap, the later one shows."""
    colours = theme.current()
    tints = {"positive": colours.good, "negative": colours.bad, "match": "#f0c000"}
    end = len(text) if end is None else min(end, len(text))
    cuts = {
        start,
        end,
        *(at for span in spans for at in (span.start, span.end) if start < at < end),
    }
    pieces = ["…" if start else ""]
    for left, right in pairwise(sorted(cuts)):
        piece = html.escape(text[left:right]).replace("\n", "<br>")
        if over := [span.kind for span in spans if span.start <= left < span.end]:
            tint = theme.faded(tints[over[-1]], 0.4 if over[-1] == "match" else 0.22)
            line = "; text-decoration: underline" if over[-1] == "negative" else ""
            colour = tint.name(tint.NameFormat.HexArgb)
            piece = f'<span style="background-color: {colour}{line}">{piece}</span>'
        pieces.append(piece)
    return "".join(pieces) + ("…" if end < len(text) else "")


def _polarity_colour(polarity: str | None) -> str:
    colours = theme.current()
    return {"positive": colours.good, "negative": colours.bad}.get(polarity or "", colours.muted)


class ReviewView(QFrame):
    """One review. A long text is cut to `room` characters around its first mark."""

    def __init__(self, state: State, room: int, with_place: bool) -> None:
        super().__init__()
        self.setObjectName("review")
        self.review: Row = {}
        self._room, self._whole, self._with_place = room, False, with_place
        self.rating = label(role="strong")
        self.polarity = label()
        self.facts = Line(role="muted")
        self.place = button("", lambda: state.go("place", self.review["place_id"]), "link")
        self.more = button("Read all", self._unfold, "link")
        self.words = markup()
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.aspects = markup()
        self.heading = row(self.rating, self.polarity, (self.facts, 1), self.place)
        layout = column(self.heading, self.words, row((self.aspects, 1), self.more), gap=4)
        layout.setContentsMargins(0, 9, 0, 9)
        self.setLayout(layout)

    def present(self, review: Row) -> None:
        self._whole &= review["review_id"] == self.review.get("review_id")
        self.review = review
        rating, scale, votes = review["rating"], review["rating_scale"], review["helpful_votes"]
        self.rating.setText(
            "" if rating is None else f"{rating:g}" + (f"/{scale}" if scale else "")
        )
        self.rating.setVisible(rating is not None)
        polarity = review["polarity"] or "not analysed yet"
        self.polarity.setText("No opinion" if polarity == "neutral" else polarity.capitalize())
        self.polarity.setStyleSheet(f"color: {_polarity_colour(polarity)}; font-weight: 600")
        self.facts.setText(
            joined(
                day(review["review_date"]),
                TRAVELLERS.get(review["traveller"]),
                review["room_type"],
                votes and count_of(votes, "helpful vote"),
                review.get("reason"),
            )
        )
        name = self.fontMetrics().elidedText(review["place_name"], Qt.TextElideMode.ElideRight, 240)
        self.place.setText(literal(name))
        self.place.setVisible(self._with_place)
        self._write_words()
        opinions = dict.fromkeys(
            (mention["aspect"], mention["polarity"])
            for mention in review["mentions"]
            if mention["polarity"] in _SIGNS and mention["aspect"] != "other"
        )
        self.aspects.setText(
            " &nbsp; ".join(
                f'<nobr style="color: {_polarity_colour(polarity)}">'
                f"{_SIGNS[polarity]}&nbsp;{html.escape(aspect_name(aspect))}</nobr>"
                for aspect, polarity in sorted(opinions, key=lambda pair: pair[1], reverse=True)
            )
        )
        self.aspects.setVisible(bool(opinions) or not self.more.isHidden())

    def _write_words(self) -> None:
        muted, lines, cut = theme.current().muted, [], False
        for field in ("title", *_PREFIXES):
            if not (text := self.review[field]):
                continue
            spans = [span for span in self.review["spans"] if span.field == field]
            start, end = 0, len(text)
            if not self._whole and len(text) > 1.2 * self._room:
                sought = [span for span in spans if span.sought]
                if sought and sought[0].end > self._room:
                    start = text.rfind(" ", 0, max(0, sought[0].start - self._room // 3)) + 1
                end, cut = start + self._room, True
            words = marked(text, spans, start, end)
            if field == "title":
                words = f'<span style="font-weight: 600">{words}</span>'
            elif field == "reply":
                words = f'<span style="color: {muted}">Reply: {words}</span>'
            elif _PREFIXES[field]:
                words = f'<span style="color: {muted}">{_PREFIXES[field]}:</span> {words}'
            lines.append(words)
        said = lines or [f'<span style="color: {muted}">The guest gave only a rating.</span>']
        self.words.setText("".join(f'<div style="line-height: 118%">{line}</div>' for line in said))
        self.more.setVisible(cut)

    def _unfold(self) -> None:
        self._whole = True
        self._write_words()


class ReviewList(QWidget):
    """Its views are kept and filled again, so a live update does not move the page."""

    def __init__(self, make_view: Callable[[], ReviewView]) -> None:
        super().__init__()
        self.views: list[ReviewView] = []
        self._make_view = make_view
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(20)
        self._layout = column(self.message, None, gap=0)
        self.setLayout(self._layout)

    @property
    def reviews(self) -> list[Row]:
        return [view.review for view in self.views if not view.isHidden()]

    def present(self, reviews: list[Row], empty: str) -> None:
        self.message.setText(empty)
        self.message.setVisible(not reviews)
        while len(self.views) < len(reviews):
            self.views.append(self._make_view())
            self._layout.insertWidget(len(self.views), self.views[-1])
        for view, review in zip(self.views, reviews, strict=False):
            view.present(review)
        for index, view in enumerate(self.views):
            view.setVisible(index < len(reviews))
