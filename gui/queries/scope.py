"""Which reviews a page, a figure or a report is about."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, TypeVar

from db.workspace import Connection

Row = dict[str, Any]
Function = TypeVar("Function", bound=Callable[..., Any])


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

    @property
    def filtered(self) -> bool:
        return any((self.since, self.until, self.source, self.language, self.traveller))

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
    only: str | None = None
    words: str = ""
    order: str = "Most useful first"


def in_memory(query: Function) -> Function:
    """Mark a query that reads only the extract, and so never waits for the warehouse."""
    vars(query)["in_memory"] = True
    return query


def rows(connection: Connection, sql: str, *parameters: Any) -> list[Row]:
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def quoted(text: str) -> str:
    """A text as SQL, for the statements that take no parameters."""
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def one_of(column: str, texts: Iterable[str]) -> str:
    return f"{column} in ({', '.join(map(quoted, texts)) or 'null'})"


def narrow(connection: Connection, scope: Scope) -> None:
    """From an extract's `facts`, add `seen`, the scope's reviews, and `ever`, those of any date."""
    conditions = [
        f"{column} = {quoted(value)}"
        for column in ("source", "kind", "language", "traveller")
        if (value := getattr(scope, column)) is not None
    ]
    chosen = f"from facts where {' and '.join(conditions) or 'true'}"
    if scope.place_ids is not None:
        places = one_of("place_id", scope.place_ids)
        connection.execute(f"create or replace temp table chosen as {chosen} and {places}")
        chosen = "from chosen"
    connection.execute(f"""
        create or replace temp view ever as {chosen};
        create or replace temp view seen as from ever where {between(scope.since, scope.until)}
    """)


def gather_opinions(connection: Connection, aspect: str | None = None) -> None:
    """After `narrow`, add `heard`: the reviews' praises and complaints, at any date."""
    connection.execute(f"""
        create or replace temp table heard as
        select key, place_id, review_date, aspect, opinions.polarity
        from opinions
        join ever using (key)
        where opinions.polarity != 'neutral'
            and {f"aspect = {quoted(aspect)}" if aspect else "true"}
    """)


def between(since: date | None, until: date | None) -> str:
    """A condition on `review_date`. Undated reviews pass only where no date is asked for."""
    bounds = ((">=", since), ("<=", until))
    return " and ".join(f"review_date {sign} '{day}'" for sign, day in bounds if day) or "true"
