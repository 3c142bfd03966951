"""The handful of reviews to read about a place. Quick, and imports nothing heavy."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from analysis.aspects.lexicon import OTHER
from analysis.helpfulness.selection import Candidate, Point, choose, main_points
from db.workspace import Connection

# For each point, only the reviews that make it best are candidates.
_CANDIDATES_PER_POINT = 40

_POINTS = """
    with stances as (
        select
            review_id,
            aspect,
            sum(mentions.score) > 0 as is_praise,
            abs(sum(mentions.score)) as weight,
            any_value(helpfulness.score) as helpfulness,
            -- A complaint in a five-star text is often misread, as is praise in a one-star one.
            any_value(if(text is not null, rating_of_5, null)) as stars,
            least(1, coalesce(if(is_praise, stars - 0.5, 5.5 - stars) / 2.5, 1)) as credence,
            -- The strongest quote on that side, unless it is too short to stand alone.
            list(quote order by mentions.score * least(length(quote), 30), quote) as quotes,
            quotes[if(is_praise, -1, 1)] as quote
        from reviews
        join aspect_mentions as mentions using (review_id)
        join review_sentiment as sentiment using (review_id)
        join results.helpfulness_scores as helpfulness using (review_id)
        where place_id = $place_id
            and mentions.polarity != 'neutral'
            and coalesce(aspect = $aspect, aspect != $other)
            and ($traveller is null or traveller = $traveller)
            and ($language is null or sentiment.language = $language)
            and listing_id in (
                select listing_id from listings where $source is null or source = $source
            )
            and ($since is null or review_date >= $since)
            and ($until is null or review_date <= $until)
        group by review_id, aspect
    ),

    weighed as (
        select *, credence * weight / (weight + median(weight) over ()) as firmness
        from stances
        where weight > 0
    ),

    points as (
        select *, round(sum(firmness) over point, 6) as raised
        from weighed
        window point as (partition by aspect, is_praise)
        qualify firmness >= max(firmness) over point / 2
    ),

    candidates as (
        select review_id
        from points
        qualify row_number() over (
            partition by aspect, is_praise order by firmness * helpfulness desc, review_id
        ) <= $candidates
    )

    select review_id, aspect, is_praise, raised, firmness, helpfulness, quote, terms
    from points
    semi join candidates using (review_id)
    join results.cleaned_reviews using (review_id)
    order by raised desc, aspect, review_id
"""


@dataclass(frozen=True)
class Pick:
    """`praises` and `complaints` give a quote for each aspect, the commonest point first."""

    review_id: str
    score: float
    praises: dict[str, str]
    complaints: dict[str, str]


def picked_reviews(
    connection: Connection,
    place_id: str,
    *,
    aspect: str | None = None,
    traveller: str | None = None,
    language: str | None = None,
    source: str | None = None,
    since: date | None = None,
    until: date | None = None,
    count: int = 5,
) -> list[Pick]:
    """Up to `count` helpful reviews that together make the place's main points, best first."""
    filters: dict[str, object]
    filters = {"aspect": aspect, "traveller": traveller, "language": language, "source": source}
    filters |= {"since": since, "until": until}
    fixed = {"place_id": place_id, "other": OTHER, "candidates": max(count, _CANDIDATES_PER_POINT)}
    rows = connection.execute(_POINTS, filters | fixed).fetchall()
    raised: dict[Point, float] = {}
    firmness: dict[str, dict[Point, float]] = defaultdict(dict)
    quotes: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    candidates: dict[str, Candidate] = {}
    for review_id, about, is_praise, support, firm, score, quote, terms in rows:
        point = Point(about, is_praise)
        raised[point], firmness[review_id][point] = support, firm
        quotes[review_id, is_praise][about] = quote
        if review_id not in candidates:
            words = frozenset(terms.split())
            candidates[review_id] = Candidate(review_id, score, firmness[review_id], words)
    return [
        Pick(
            one.review_id, one.helpfulness, *(quotes[one.review_id, side] for side in (True, False))
        )
        for one in choose(candidates.values(), main_points(raised), count)
    ]
