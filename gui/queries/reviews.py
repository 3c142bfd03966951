"""Finding reviews, and marking in them the words that answer the user's question."""

import re
from dataclasses import dataclass
from typing import Any

from db.workspace import Connection
from etl.sentiment.explanations import explain
from gui.queries.scope import Row, Selection, narrow, one_of, quoted, rows
from gui.queries.search import patterns

FIELDS = ("title", "text", "liked", "disliked", "tip")
_TELLING_WORDS, _TELLING_WEIGHT = 24, 0.3
UNANSWERED = "Without a reply"
ONLY = {
    UNANSWERED: "not answered",
    "With a reply": "answered",
    "At odds with their stars": "review_id in (select review_id from rating_divergence)",
    "Corrected by you": "review_id in (select review_id from review_sentiment where is_corrected)",
}
ORDERS = {
    "Most useful first": "usefulness desc",
    "Newest first": "review_date desc",
    "Oldest first": "review_date",
    "Lowest rating first": "rating_of_5, review_date desc",
    "Highest rating first": "rating_of_5 desc, review_date desc",
}


@dataclass(frozen=True)
class Span:
    """Part of a review's field. `kind` is positive, negative or match.

    A span that is `sought` is why the review was found, so an excerpt must show it.
    """

    field: str
    start: int
    end: int
    kind: str
    sought: bool = True


@dataclass(frozen=True)
class Found:
    total: int
    reviews: list[Row]


def find_reviews(
    connection: Connection, selection: Selection, first: int = 0, most: int = 4
) -> Found:
    narrow(connection, selection.scope)
    return pick_reviews(connection, selection, first, most)


def pick_reviews(
    connection: Connection, selection: Selection, first: int = 0, most: int = 4
) -> Found:
    """As `find_reviews`, on a connection that is already narrowed to the selection's scope."""
    condition, parameters = _condition(selection)
    found = f"(from seen where {condition})"
    if parameters or selection.only:
        connection.execute(f"create or replace temp table found as {found}", parameters)
        found = "found"
    [(total,)] = connection.execute(f"select count(*) from {found}").fetchall()
    chosen = connection.execute(
        f"select review_id, place_id from {found} order by {ORDERS[selection.order]}, review_id"
        f" limit {most} offset {first}"
    ).fetchall()
    return Found(total, read_reviews(connection, dict(chosen), selection))


def read_reviews(connection: Connection, places: dict[str, str], selection: Selection) -> list[Row]:
    """The reviews that are the keys of `places`, each with its `mentions` and marked `spans`."""
    if not places:
        return []
    # As a join, the ids let DuckDB skip more of the texts than they do as a condition.
    ids = ", ".join(map(quoted, places))
    wanted = f"semi join (select unnest([{ids}]) as review_id) using (review_id)"
    found = rows(
        connection,
        f"""
        select
            review_id, place_id, name as place_name, review_date, {", ".join(FIELDS)}, reply,
            reviews.rating, rating_scale, traveller, room_type, helpful_votes, polarity, reason,
            is_corrected
        from (from reviews {wanted} where {one_of("place_id", set(places.values()))}) as reviews
        join places using (place_id)
        left join (from review_sentiment {wanted}) using (review_id)
        left join (from review_helpfulness {wanted}) using (review_id)
        """,
    )
    quote = ", quote" if selection.aspect else ""
    mentions = rows(
        connection, f"select review_id, aspect, polarity{quote} from aspect_mentions {wanted}"
    )
    searched = [re.compile(pattern) for pattern in patterns(selection.words)]
    for review in found:
        review["mentions"] = [each for each in mentions if each["review_id"] == review["review_id"]]
        review["spans"] = _quote_spans(review, selection) + [
            Span(field, *match.span(), "match")
            for field in FIELDS
            for pattern in searched
            for match in pattern.finditer(review[field] or "")
        ]
    return sorted(found, key=lambda review: list(places).index(review["review_id"]))


def telling_words(connection: Connection, review_ids: list[str]) -> dict[str, list[Span]]:
    """For each review, the words that moved its score most. In a long one, each weighs less."""
    spans = {}
    for review_id, words in explain(connection, review_ids).items():
        strongest = sorted(words, key=lambda word: -abs(word.weight))[:_TELLING_WORDS]
        spans[review_id] = [
            Span(
                word.field,
                word.start,
                word.end,
                "positive" if word.weight > 0 else "negative",
                False,
            )
            for word in strongest
            if abs(word.weight) >= min(_TELLING_WEIGHT, abs(strongest[0].weight) / 4)
        ]
    return spans


def _quote_spans(review: Row, selection: Selection) -> list[Span]:
    spans = []
    for mention in review["mentions"]:
        if mention["aspect"] == selection.aspect and mention["polarity"] != "neutral":
            for field in FIELDS:
                if (start := (review[field] or "").find(mention["quote"])) >= 0:
                    end = start + len(mention["quote"])
                    spans.append(Span(field, start, end, mention["polarity"]))
    return spans


def _condition(selection: Selection) -> tuple[str, list[Any]]:
    conditions, parameters = ["true"], list[Any]()
    if selection.aspect:
        conditions.append(
            "review_id in (select review_id from aspect_opinions"
            " where aspect = ? and coalesce(polarity = ?, polarity != 'neutral'))"
        )
        parameters += [selection.aspect, selection.polarity]
    elif selection.polarity:
        conditions.append("polarity = ?")
        parameters.append(selection.polarity)
    if selection.topic:
        conditions.append("review_id in (select review_id from review_topics where topic_id = ?)")
        parameters.append(selection.topic[0])
    if selection.only:
        conditions.append(ONLY[selection.only])
    if searched := patterns(selection.words):
        holds = f"regexp_matches(concat_ws(' | ', {', '.join(FIELDS)}), ?)"
        conditions.append(
            "review_id in (select review_id from reviews"
            " where place_id in (select place_id from seen)"
            f" and {' and '.join([holds] * len(searched))})"
        )
        parameters += searched
    return " and ".join(conditions), parameters
