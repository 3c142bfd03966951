"""The cards that show a summary, in which every figure opens the reviews behind it."""

from dataclasses import replace
from typing import Any

from analysis.aspects.lexicon import aspect_label
from gui import theme
from gui.charts.timeline import TimeChart
from gui.queries.headline import headline
from gui.queries.reviews import UNANSWERED
from gui.queries.scope import Row, Selection
from gui.queries.summary import Summary
from gui.queries.timeline import Period, is_drawable
from gui.state import State
from gui.widgets.basics import Choice, Markup, button
from gui.widgets.cards import Card, Tile
from gui.widgets.cells import Column, Difference, Number, Positive, Rating, Score
from gui.widgets.exports import chart_card, offer_export
from gui.widgets.review_text import quotation
from gui.widgets.table import Table
from gui.wording import as_html, count_of
from gui.work.loader import Steps

_CHANGE = (
    "The latest twelve months against the twelve before or, if you chose dates, those dates "
    "against as many days before them."
)
ASPECT_COLUMNS = (
    Column("name", "Aspect"),
    Positive("share", "Positive", 124),
    Difference("change", "Latest change", 108, about=_CHANGE),
    Number("praise", "Praise", 64, link=True),
    Number("complaints", "Complaints", 94, link=True),
)
TRAVELLER_COLUMNS = (
    Column("name", "Traveller type"),
    Number("reviews", "Reviews", 80),
    Rating("rating", "Rating", 80),
    Positive("share", "Positive", 140),
)
SCORE_COLUMNS = (
    Column("name", "Category"),
    Number("ratings", "Ratings", 80),
    Score("score", "Mean score", 190),
)
_OVER_TIME = (
    "The line is the share of positive opinions among those that are positive or negative, as "
    "judged from the words alone by a threshold-based Naive Bayes classifier (Tb-NB). The band is "
    "its 95% interval, and the bars count the reviews. Drag to zoom; click to read the reviews."
)


class SummaryView:
    """It owns its tiles and cards, and the page arranges them."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.summary: Summary | None = None
        self.positive = Tile(lambda: self._open(polarity="positive"))
        self.rating = Tile(self._open)
        self.reviews = Tile(self._open)
        self.answered = Tile(lambda: self._open(only=UNANSWERED))

        self.chart = TimeChart("Positive reviews over time", "review")
        self.chart.picked.connect(lambda picked: self._open_period(picked[1], None))
        self.chart_card = chart_card(
            state, "Positive reviews over time", self.chart, about=_OVER_TIME
        )

        self.measure = Choice(
            "What the chart shows", options=((False, "Positive reviews"), (True, "Guest rating"))
        )
        self.measure.chosen.connect(self._draw_course)
        self.chart_card.tools.insertWidget(0, self.measure)

        self.strengths, self.weaknesses = (
            Table(
                title,
                (*ASPECT_COLUMNS[:3], counted),
                "aspect",
                fit=True,
                opens=True,
            )
            for title, counted in zip(("Strengths", "Weaknesses"), ASPECT_COLUMNS[3:], strict=True)
        )
        self.strengths.opened.connect(lambda row: self._open_aspect(row, "praise"))
        self.weaknesses.opened.connect(lambda row: self._open_aspect(row, "complaints"))
        self.strengths_card = Card("Strengths", self.strengths, None)
        self.weaknesses_card = Card("Weaknesses", self.weaknesses, None)

        self.aspects = Table("Aspects", ASPECT_COLUMNS, "aspect", fit=True)
        self.aspects.opened.connect(self._open_aspect)
        self.aspects.selected.connect(self._draw_aspect)
        self.aspects_card = Card(
            "What guests talk about",
            self.aspects,
            None,
            hint="Choose an aspect to chart it, or a count to read the guests' words",
        )
        offer_export(state, self.aspects_card, self.aspects)
        self.aspect_chart = TimeChart("The chosen aspect over time")
        self.aspect_chart.picked.connect(self._open_aspect_period)
        self.aspect_card = chart_card(
            state, "Aspects over time", self.aspect_chart, about=_OVER_TIME
        )

        self._quotes: list[Row] = []
        self.quotes = Markup()
        self.quotes_card = Card("In guests' words", self.quotes, None)
        self.all_quotes = button("Read the reviews", self._open_chosen_aspect, "link")
        self.quotes_card.tools.addWidget(self.all_quotes)

        self.travellers = Table(
            "Traveller types", TRAVELLER_COLUMNS, "traveller", fit=True, opens=True
        )
        self.travellers.opened.connect(self._open_traveller)
        self.scores = Table("Scores that guests gave", SCORE_COLUMNS, "id", fit=True, opens=True)
        self.scores.opened.connect(lambda: self._open(order="Lowest rating first"))
        self.scores_card = Card(self.scores.accessibleName(), self.scores, None)
        self.scores_card.hide()
        offer_export(state, self.scores_card, self.scores)
        self.travellers_card = Card("Traveller types", self.travellers, None)

    def present(self, summary: Summary) -> Steps:
        moved = self.summary is None or self.summary.scope.place_ids != summary.scope.place_ids
        if self.summary and self.summary.scope != summary.scope:
            self._quotes = []
        self.summary = summary
        self._present_tiles(summary)
        if moved:
            # Where most guests gave only a score, the ratings have more to show.
            self.measure.choose(
                summary.rating is not None
                and 2 * summary.share.count < summary.reviews - summary.unread
            )
        yield
        self._draw_course()
        yield
        for table, rows in zip((self.strengths, self.weaknesses), summary.extremes(), strict=True):
            table.present(rows, "No aspect stands out, or there are too few opinions to say.")
        self.aspects.present(summary.aspects, "No opinion on any aspect was found.")
        for table in (self.strengths, self.weaknesses, self.aspects):
            table.setColumnHidden(2, not any(row["change"] for row in summary.aspects))
        if summary.aspects and (moved or not self.aspects.current):
            self.aspects.select(summary.most_telling_aspect(), quietly=True)
        yield
        self._draw_aspect(self.aspects.current)
        yield
        self.travellers.present(summary.travellers)
        self.travellers_card.setVisible(bool(summary.travellers))

    def quote(self, quotes: list[Row]) -> None:
        """Show what guests said of the chosen aspect."""
        self._quotes, colours = quotes, theme.current()
        aspect = (self.aspects.current or {}).get("aspect")
        said = [each for each in quotes if each["aspect"] == aspect]
        # In the chart's place, there is room for more.
        said = said if self.aspect_card.isHidden() else said[:4]
        signs = {"negative": ("−", colours.bad), "positive": ("+", colours.good)}
        lines = (
            f'<tr><td width="16" style="color: {colour}"><b>{sign}</b></td>'
            f"<td>{as_html(quotation(each))}</td></tr>"
            for side, (sign, colour) in signs.items()
            for each in said
            if each["polarity"] == side
        )
        self.quotes.setText(f'<table cellspacing="0" cellpadding="3">{"".join(lines)}</table>')

    def _present_tiles(self, summary: Summary) -> None:
        figures = headline(summary)
        self.positive.present(figures["positive"])
        self.rating.present(figures["rating"])
        self.reviews.present(figures["reviews"])
        self.answered.present(figures["answered"])
        for tile in (self.positive, self.rating, self.reviews):
            tile.setToolTip(as_html(summary.comparison.long))

    def _why_no_chart(self, things: str) -> str:
        assert self.summary
        if not self.summary.reviews:
            return "There are no reviews for these filters."
        if self.summary.undated == self.summary.reviews:
            return "None of these reviews has a date, so there is nothing to chart over time."
        return f"There are no dated {things} to chart."

    def _chart_hint(self, periods: list[Period], undated: int = 0) -> str:
        if not periods:
            return ""
        left_out = f". Leaves out {count_of(undated, 'undated review')}" if undated else ""
        return f"By {periods[0].unit}, with the likely range shaded{left_out}"

    def _draw_course(self) -> None:
        assert self.summary
        periods = self.summary.rating_timeline if self.measure.value else self.summary.timeline
        name = self.measure.currentText()
        self.chart_card.title.setText(f"{name} over time")
        self.chart_card.explain(self._chart_hint(periods, self.summary.undated))
        self.chart.present(
            {name: periods}, self._why_no_chart("ratings" if self.measure.value else "reviews")
        )

    def _draw_aspect(self, row: Row | None) -> None:
        assert self.summary
        aspect = row["aspect"] if row else ""
        periods = self.summary.aspect_timelines.get(aspect, [])
        name = aspect_label(aspect) or "Aspects"
        self.aspect_card.title.setText(f"{name} over time")
        self.aspect_card.explain(self._chart_hint(periods))
        self.aspect_chart.present({name: periods}, self._why_no_chart("opinions"))
        self.aspect_card.setVisible(is_drawable(periods))
        self.quotes_card.title.setText(f"{name} in guests' words")
        self.quote(self._quotes)

    def _open(self, **narrowing: Any) -> None:
        if self.summary:
            self._state.show_reviews(replace(Selection(self.summary.scope), **narrowing))

    def _open_aspect(self, row: Row, key: str) -> None:
        polarity = {"praise": "positive", "complaints": "negative"}.get(key)
        self._open(aspect=row["aspect"], polarity=polarity)

    def _open_chosen_aspect(self) -> None:
        self._open(aspect=(self.aspects.current or {}).get("aspect"))

    def _open_period(self, period: Period, aspect: str | None) -> None:
        assert self.summary
        self._open(scope=self.summary.scope.during(period.start, period.end), aspect=aspect)

    def _open_aspect_period(self, picked: tuple[str, Period]) -> None:
        if self.aspects.current:
            self._open_period(picked[1], self.aspects.current["aspect"])

    def _open_traveller(self, row: Row) -> None:
        assert self.summary
        self._open(scope=replace(self.summary.scope, traveller=row["traveller"]))
