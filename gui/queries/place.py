"""All that the page of one place shows."""

from dataclasses import dataclass

from db.workspace import Connection
from etl.helpfulness.picks import picked_reviews
from gui.queries.advice import Fixes, changes, fixes
from gui.queries.places import place_facts
from gui.queries.reviews import UNHAPPY, Found, aspect_quotes, pick_reviews, read_reviews
from gui.queries.scope import Row, Scope, Selection, in_memory, narrow
from gui.queries.shares import ENOUGH, RATINGS, mean_of
from gui.queries.summary import Summary, summarise
from gui.wording import as_words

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
    scores: list[Row]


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
        _category_scores(connection, place_id),
    )


def _category_scores(connection: Connection, place_id: str) -> list[Row]:
    """The means of the guests' own sub-ratings in `seen`, lowest first."""
    found = connection.execute(
        f"""
        with given as (
            select rating_scale, unnest(map_entries(sub_ratings), recursive := true)
            from reviews semi join seen using (review_id)
            where place_id = ? and rating_scale > 1
        ),
        scaled as (
            select key, rating_scale, 1 + 4 * (value - 1) / (rating_scale - 1) as rating_of_5
            from given where value <= rating_scale
        )
        select key, rating_scale::int, {RATINGS} from scaled group by all
        having count(*) >= {ENOUGH} order by avg(rating_of_5), key
        """,
        [place_id],
    ).fetchall()
    return [
        {
            "id": (key, best),
            "name": as_words(key),
            "ratings": int(sums[0]),
            "score": mean_of(sums, best),
        }
        for key, best, sums in found
    ]


def unanswered_complaints(scope: Scope) -> Selection:
    return Selection(scope, only=UNHAPPY, order="Newest first")
