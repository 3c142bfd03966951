"""All that the page of one place shows."""

from dataclasses import dataclass

from db.workspace import Connection
from gui.queries.places import place_facts
from gui.queries.reviews import Found, pick_reviews
from gui.queries.scope import Row, Scope, Selection
from gui.queries.summary import Summary, summarise


@dataclass(frozen=True)
class Profile:
    facts: Row
    summary: Summary
    useful: list[Row]
    to_answer: Found


def profile(connection: Connection, scope: Scope, place_id: str) -> Profile:
    facts = place_facts(connection, place_id)
    scope = scope.at(facts["name"], place_id)
    return Profile(
        facts,
        summarise(connection, scope),
        pick_reviews(connection, Selection(scope)).reviews,
        pick_reviews(connection, unanswered_complaints(scope)),
    )


def unanswered_complaints(scope: Scope) -> Selection:
    return Selection(scope, polarity="negative", unanswered=True, order="Newest first")
