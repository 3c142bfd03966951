"""All that the page of one place shows."""

from dataclasses import dataclass

from analysis.aspects.lexicon import aspect_label
from db.workspace import Connection
from etl.helpfulness.picks import picked_reviews
from gui.queries.places import place_facts
from gui.queries.reviews import UNANSWERED, Found, pick_reviews, read_reviews
from gui.queries.scope import Row, Scope, Selection, in_memory, narrow, rows
from gui.queries.shares import ENOUGH, Change
from gui.queries.summary import Summary, summarise

_HANDFUL, _MOST_ADVICE = 4, 6


@dataclass(frozen=True)
class Profile:
    facts: Row
    summary: Summary
    fixes: list[Row]
    changes: list[Row]


@dataclass(frozen=True)
class Voices:
    useful: list[Row]
    to_answer: Found


@in_memory
def profile(connection: Connection, scope: Scope, place_id: str) -> Profile:
    facts = place_facts(connection, place_id)
    summary = summarise(connection, scope.at(facts["name"], place_id))
    return Profile(facts, summary, _fixes(connection, place_id), _changes(connection, place_id))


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
    )


def unanswered_complaints(scope: Scope) -> Selection:
    return Selection(scope, polarity="negative", only=UNANSWERED, order="Newest first")


def _fixes(connection: Connection, place_id: str) -> list[Row]:
    found = rows(
        connection,
        "from aspect_impacts where place_id = ? and rating_loss >= 0.005 and reviews >= ?"
        f" and aspect != 'other' order by priority limit {_MOST_ADVICE}",
        place_id,
        ENOUGH,
    )
    return [
        row
        | {
            "name": aspect_label(row["aspect"]),
            "gain": (row["rating_loss"], row["rating_loss"] / found[0]["rating_loss"]),
            "range": f"{row['rating_loss_low']:.2f} to {row['rating_loss_high']:.2f}",
        }
        for row in found
    ]


def _changes(connection: Connection, place_id: str) -> list[Row]:
    """The newest first. Of one change seen against two periods, the clearer is kept."""
    found = rows(
        connection,
        f"""
        from aspect_changes where place_id = ?
        qualify row_number() over (
            partition by aspect, direction, year(period_end) order by p_value, against
        ) = 1
        order by period_end desc, p_value limit {_MOST_ADVICE}
        """,
        place_id,
    )
    for number, row in enumerate(found):
        now, before = row["positive_share"], row["positive_share_before"]
        row["id"], row["name"] = number, aspect_label(row["aspect"])
        start, end = row["period_start"], row["period_end"]
        months = (
            f"{start:%b}–{end:%b %Y}" if start.year == end.year else f"{start:%b %y}–{end:%b %y}"
        )
        row["when"] = (
            f"{months} vs {'before' if row['against'] == 'previous period' else 'last year'}"
        )
        row["shares"] = f"{before:.0%} → {now:.0%}"
        row["change"] = Change(100 * (now - before), " pts", clear=True)
    return found
