"""All that the page of one place shows."""

from dataclasses import dataclass

from db.workspace import Connection
from etl.helpfulness.picks import picked_reviews
from gui.queries.advice import Fixes, changes, fixes
from gui.queries.places import place_facts
from gui.queries.reviews import UNHAPPY, Found, aspect_quotes, pick_reviews, read_reviews
from gui.queries.scope import Row, Scope, Selection, in_memory, narrow
from gui.queries.summary import Summary, summarise

_HANDFUL = 4


@dataclass(frozen=True)
class Profile:
    facts: Row
    summary: Summary
    fixes: Fixes
    changes: list[Row]


@dataclass(frozen=True)
class Voices:
    useful: list[Row]
    to_answer: Found
    quotes: list[Row]


@in_memory
def profile(connection: Connection, scope: Scope, place_id: str) -> Profile:
    facts = place_facts(connection, place_id)
    summary = summarise(connection, scope.at(facts["name"], place_id))
    return Profile(
        facts, summary, fixes(connection, place_id, summary), changes(connection, place_id, scope)
    )


def voices(connection: Connection, scope: Scope, place_id: str) -> Voices:
    """The reviews to read: those that cover the main points, and those that wait for a reply."""
    scope = scope.at("", place_id)
    narrow(connection, scope)
    picks = picked_reviews(
        connection,
        place_id,
        traveller=scope.traveller,
        since=scope.since,
        until=scope.until,
        language=scope.language,
        source=scope.source,
        count=_HANDFUL,
    )
    useful = read_reviews(connection, [pick.review_id for pick in picks], Selection())
    return Voices(
        useful or pick_reviews(connection, Selection(scope), most=_HANDFUL).reviews,
        pick_reviews(connection, unanswered_complaints(scope), most=_HANDFUL),
        aspect_quotes(connection),
    )


def unanswered_complaints(scope: Scope) -> Selection:
    return Selection(scope, only=UNHAPPY, order="Newest first")
