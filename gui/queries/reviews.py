"""Finding reviews, and marking in them the words that answer the user's question."""

from dataclasses import dataclass

from db.workspace import Connection
from etl.sentiment.explanations import explain
from gui.queries.scope import Row, Selection, narrow, quoted, rows
from gui.queries.search import FIELDS, holds, patterns

_TELLING_WORDS, _TELLING_WEIGHT = 24, 0.3
_QUOTES, _CLEAR_OPINION, _NEWEST_TO_QUOTE_FROM = 6, 3, 200
UNANSWERED, UNHAPPY = "Without a reply", "Unhappy, unanswered"
ONLY = {
    UNANSWERED: "not answered",
    # A guest who gave four stars or more may have found fault, but waits for no apology.
    UNHAPPY: "not answered and polarity = 'negative'"
    " and (is_corrected or coalesce(rating_of_5 < 4, true))",
    "With a reply": "answered",
    "At odds with their stars": "review_id in (select review_id from rating_divergence)",
    "Corrected by you": "is_corrected",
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
    found = f"(from seen where {_condition(selection)})"
    if selection.words or selection.aspect or selection.only:
        kept = "review_id, usefulness, review_date, rating_of_5"
        connection.execute(f"create or replace temp table found as select {kept} from {found}")
        found = "found"
    [(total,)] = connection.execute(f"select count(*) from {found}").fetchall()
    chosen = connection.execute(
        f"select review_id from {found} order by {ORDERS[selection.order]}, review_id"
        f" limit {most} offset {first}"
    ).fetchall()
    return Found(total, read_reviews(connection, [each for (each,) in chosen], selection))


def read_reviews(connection: Connection, review_ids: list[str], selection: Selection) -> list[Row]:
    """These reviews in this order, each with its `mentions` and marked `spans`."""
    if not review_ids:
        return []
    ids = f"[{', '.join(map(quoted, review_ids))}]"
    wanted = f"semi join (select unnest({ids}) as review_id) using (review_id)"
    # As a condition of this form, the ids let DuckDB skip most of the texts.
    found = rows(
        connection,
        f"""
        select
            review_id, place_id, name as place_name, review_date, {", ".join(FIELDS)}, reply,
            reviews.rating, rating_scale, traveller, room_type, helpful_votes, polarity, reason,
            is_corrected
        from (from reviews where list_contains({ids}, review_id)) as reviews
        join places using (place_id)
        left join (select review_id, polarity, is_corrected from facts {wanted}) using (review_id)
        left join (from results.helpfulness_scores {wanted}) using (review_id)
        """,
    )
    quote = ", quote" if selection.aspect else ""
    mentions = rows(
        connection, f"select review_id, aspect, polarity{quote} from aspect_mentions {wanted}"
    )
    searched = patterns(selection.words)
    for review in found:
        review["mentions"] = [each for each in mentions if each["review_id"] == review["review_id"]]
        review["spans"] = _quote_spans(review, selection) + [
            Span(field, *match.span(), "match")
            for field in FIELDS
            for pattern in searched
            for match in pattern.finditer(review[field] or "")
        ]
    return sorted(found, key=lambda review: review_ids.index(review["review_id"]))


def aspect_quotes(connection: Connection) -> list[Row]:
    """After `narrow`, a few different praises and complaints of each aspect, the best first."""
    return rows(
        connection,
        f"""
        with newest as materialized (
            select
                aspect, opinions.polarity,
                unnest(arg_max(
                    key, (coalesce(review_date, '0001-01-01'), key), {_NEWEST_TO_QUOTE_FROM}
                )) as key
            from opinions join seen using (key)
            where opinions.polarity != 'neutral'
            group by aspect, opinions.polarity
        ),
        said as (
            select
                aspect, mentions.polarity, quote, max(review_date) as day,
                arg_max(review_id, (review_date, review_id)) as review,
                -- Words that disagree with their review's verdict are often misread.
                bool_or(seen.polarity = mentions.polarity) as agreed,
                -- A whole clause tells more than a word or a page.
                length(quote) between 20 and 160 as whole,
                max(abs(score)) as strength
            from aspect_mentions as mentions
            join (from seen semi join newest using (key)) as seen using (review_id)
            semi join newest on newest.key = seen.key
                and newest.aspect = mentions.aspect and newest.polarity = mentions.polarity
            group by aspect, mentions.polarity, quote
        ),
        ranked as (
            select *, row_number() over (
                order by whole desc, agreed desc, strength > {_CLEAR_OPINION} desc,
                    quote[1] != lower(quote[1]) desc, day desc, strength desc, quote
            ) as merit
            from said
            qualify row_number() over (
                partition by aspect, polarity, review order by whole desc, strength desc, quote
            ) = 1
        )
        select
            aspect, polarity, quote, day,
            row_number() over (partition by aspect, polarity order by merit) as position
        from ranked
        qualify position <= {_QUOTES}
        order by position, aspect, polarity
        """,
    )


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


def _condition(selection: Selection) -> str:
    conditions = ["true"]
    polarity = f"polarity = {quoted(selection.polarity)}" if selection.polarity else ""
    if selection.aspect:
        opinion = polarity or "polarity != 'neutral'"
        about = f"aspect = {quoted(selection.aspect)}"
        conditions.append(f"key in (select key from opinions where {about} and {opinion})")
    elif polarity:
        conditions.append(polarity)
    if selection.topic:
        about = f"topic_id = {quoted(selection.topic[0])}"
        conditions.append(f"key in (select key from subjects where {about})")
    if selection.only:
        conditions.append(ONLY[selection.only])
    if searched := holds(selection.words):
        conditions.append(f"key in (select key from texts where {searched})")
    return " and ".join(conditions)
