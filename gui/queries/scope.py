"""Which reviews a page, a figure or a report is about."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from db.workspace import Connection

Row = dict[str, Any]


@dataclass(frozen=True)
class Scope:
    """None means any. `label` names the places for the user, and selects nothing."""

    since: date | None = None
    until: date | None = None
    source: str | None = None
    language: str | None = None
    traveller: str | None = None
    kind: str | None = None
    place_ids: tuple[str, ...] | None = None
    label: str = ""

    def at(self, label: str, *place_ids: str) -> "Scope":
        return replace(self, label=label, place_ids=place_ids)

    def during(self, since: date, until: date) -> "Scope":
        """The part of this scope that lies within a period."""
        return replace(
            self, since=max(since, self.since or since), until=min(until, self.until or until)
        )


@dataclass(frozen=True)
class Selection:
    """The reviews behind a figure. With an `aspect`, `polarity` is the opinion of that aspect."""

    scope: Scope = Scope()
    aspect: str | None = None
    polarity: str | None = None
    topic: tuple[str, str] | None = None
    """A topic's id and name."""
    unanswered: bool = False
    words: str = ""
    order: str = "Most useful first"


def rows(connection: Connection, sql: str, *parameters: Any) -> list[Row]:
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def narrow(connection: Connection, scope: Scope) -> None:
    """Give the connection `seen`, the scope's reviews, and `ever`, the same without its dates."""
    conditions, parameters = ["true"], list[Any]()
    place_ids = None if scope.place_ids is None else list(scope.place_ids)
    for value, condition in (
        (scope.source, "listing_id in (select listing_id from listings where source = ?)"),
        (scope.kind, "place_id in (select place_id from places where kind = ?)"),
        (place_ids, "place_id in (select unnest(?::varchar[]))"),
        (scope.language, "review_sentiment.language = ?"),
        (scope.traveller, "traveller = ?"),
    ):
        if value is not None:
            conditions.append(condition)
            parameters.append(value)
    connection.execute(
        f"""
        create or replace temp table ever as
        select
            review_id, place_id, review_date, rating_of_5, traveller, polarity,
            reply is not null as answered
        from reviews
        left join review_sentiment using (review_id)
        where {" and ".join(conditions)}
        """,
        parameters,
    )
    connection.execute(
        f"create or replace temp view seen as from ever where {between(scope.since, scope.until)}"
    )


def gather_opinions(connection: Connection) -> None:
    """After `narrow`, add `heard`: the reviews' praises and complaints, at any date."""
    connection.execute("""
        create or replace temp table heard as
        select review_id, place_id, review_date, aspect, aspect_mentions.polarity
        from aspect_mentions
        join ever using (review_id)
        where aspect_mentions.polarity != 'neutral'
    """)


def between(since: date | None, until: date | None) -> str:
    """A condition on `review_date`. Undated reviews pass only where no date is asked for."""
    bounds = ((">=", since), ("<=", until))
    return " and ".join(f"review_date {sign} '{day}'" for sign, day in bounds if day) or "true"
