"""Topics: their terms, quotes and trend, and their names."""

from dataclasses import replace

from etl.topics import rename_topic
from gui import theme
from gui.charts.timeline import TimeChart
from gui.pages.page import Page
from gui.queries.scope import Row, Scope, Selection
from gui.queries.search import matches
from gui.queries.timeline import Period
from gui.queries.topics import Story, list_topics, topic_story
from gui.state import State
from gui.widgets.basics import Choice, Markup, button, column, columns, field, holding, label, row
from gui.widgets.cards import Card
from gui.widgets.cells import Column, Number
from gui.widgets.dialog import ask_name
from gui.widgets.exports import chart_card, offer_export
from gui.widgets.filter_bar import language_name
from gui.widgets.table import Table
from gui.wording import SIDES, as_html, count_of, kind_name, shortened
from gui.work.answering import Query, Reading

_COLUMNS = (
    Column("label", "Topic"),
    Column("side", "Side", 86, SIDES.__getitem__),
    Column("language", "Language", 84, language_name),
    Number("reviews", "Reviews", 76, link=True),
)
_ABOUT = (
    "Topics are found by latent Dirichlet allocation (LDA), apart for praise and complaints and "
    "for each language. A review counts for its main topics."
)


class TopicsPage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Topics")
        self._topics: list[Row] = []
        self._details = self.another_loader()
        self.kind = Choice("Kind of place")
        self.kind.chosen.connect(self.reload)
        self.search = field("Find a topic", icon="magnify")
        self.search.textChanged.connect(self._sift)
        self.side = Choice("Side", "Both sides", SIDES.items())
        self.side.chosen.connect(self._sift)
        self.table = Table("Topics", _COLUMNS, "topic_id")
        self.table.selected.connect(self._tell)
        self.table.opened.connect(lambda: self._open(self._scope()))
        listing = Card("", (self.table, 1))
        listing.body.insertLayout(0, row((self.search, 1), self.side, listing.tools))
        offer_export(state, listing, self.table)

        self.terms, self.quotes = label(wrap=True), Markup()
        self.rename = button("Rename…", self._rename, "link")
        self.all_reviews = button("Read the reviews", lambda: self._open(self._scope()), "link")
        self.topic = Card("Topic", self.terms, self.quotes, None, about=_ABOUT)
        for tool in (self.rename, self.all_reviews):
            self.topic.tools.addWidget(tool)
        self.chart = TimeChart("Share of reviews about the topic", "review", "about it")
        self.chart.picked.connect(self._open_period)
        trend = chart_card(state, "Share of reviews about it", self.chart)
        self._story = holding(column(self.topic, (trend, 1), gap=12))
        self.lay_out((columns((listing, 1), (self._story, 1)), 1), tools=(self.kind,))

    def _scope(self) -> Scope:
        kind = self.kind.value
        return replace(self.state.scope, kind=kind, label=kind_name(kind or ""))

    def reading(self) -> Reading:
        self.kind.offer((kind, kind_name(kind)) for kind in self.state.contents.kinds)
        self.kind.setVisible(self.kind.count() > 1)
        return Query(list_topics, self._scope())

    def present(self, topics: list[Row]) -> None:
        self._topics = topics
        counted = count_of(len(topics), "topic") if topics else "Subjects"
        self.subtitle.setText(f"{counted}, found in the guests' own words")
        self.excuse(
            "" if topics else "No topics yet",
            " ".join(self.state.contents.notes("topics"))
            or "They appear once enough reviews in one language have been analysed.",
        )
        self._sift()

    def _sift(self) -> None:
        shown = [
            topic
            for topic in self._topics
            if self.side.value in (None, topic["side"])
            and matches(self.search.text(), " ".join([topic["label"], *topic["terms"]]))
        ]
        self.table.present(shown, "No topic matches.")
        self._story.setVisible(bool(shown))
        if self.table.current:
            self._tell(self.table.current)
        elif shown:
            self.table.select(shown[0]["topic_id"])

    def _tell(self, topic: Row) -> None:
        self.topic.title.setText(topic["label"])
        self.terms.setText(f"Its words: {', '.join(topic['terms'][:14])}")
        scope = replace(self._scope(), language=topic["language"])
        self.read(self._details, Query(topic_story, scope, topic["topic_id"]), self._show_story)

    def _show_story(self, story: Story) -> None:
        self.quotes.setText(
            "".join(
                f'<p style="margin: 6px 0">“{as_html(shortened(each["quote"], 260))}” '
                f'<span style="color: {theme.current().muted}">{as_html(each["name"])}</span></p>'
                for each in story.quotes
            )
        )
        self.chart.present(story.over_time, "There are no dated reviews to chart.")

    def _open(self, scope: Scope) -> None:
        if topic := self.table.current:
            self.state.show_reviews(Selection(scope, topic=(topic["topic_id"], topic["label"])))

    def _open_period(self, picked: tuple[str, Period]) -> None:
        self._open(self._scope().during(picked[1].start, picked[1].end))

    def _rename(self) -> None:
        if topic := self.table.current:
            workspace, topic_id = self.state.workspace, topic["topic_id"]
            ask_name(
                self,
                "Name this topic",
                topic["label"],
                lambda name: self.state.run(lambda: rename_topic(workspace, topic_id, name)),
            )
