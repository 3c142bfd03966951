"""The topics that guests write about, with their quotes and their course over time."""

from dataclasses import dataclass

from db.workspace import Connection
from gui.queries.scope import Row, Scope, in_memory, narrow, quoted, rows
from gui.queries.timeline import Series, timelines


@dataclass(frozen=True)
class Story:
    quotes: list[Row]
    over_time: Series


@in_memory
def list_topics(connection: Connection, scope: Scope) -> list[Row]:
    """The topics of the scope's kind, each with the number of its reviews within the scope."""
    narrow(connection, scope)
    return rows(
        connection,
        """
        select topic_id, side, label, terms, language, coalesce(reviews, 0) as reviews
        from topics
        left join (
            select topic_id, count(*) as reviews from subjects
            semi join seen using (key) group by topic_id
        ) using (topic_id)
        where kind = ? and coalesce(language = ?, true)
        order by reviews desc, topic_id
        """,
        scope.kind,
        scope.language,
    )


@in_memory
def topic_story(connection: Connection, scope: Scope, topic_id: str) -> Story:
    """In its series, a review counts as positive if it is about the topic."""
    narrow(connection, scope)
    about = f"""(
        select review_date, if(topic_id is null, 'negative', 'positive') as polarity
        from ever
        left join (from subjects where topic_id = {quoted(topic_id)}) using (key)
    )"""
    quotes = rows(
        connection,
        "select quote, name from topic_quotes join facts using (review_id)"
        " join places using (place_id) where topic_id = ? order by position limit 4",
        topic_id,
    )
    return Story(quotes, timelines(connection, about, scope).get("", {}))
