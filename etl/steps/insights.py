"""What each place should fix first, and which of its aspects changed."""

import pandas as pd

from analysis.aspects.changes import find_changes
from analysis.aspects.impacts import FEWEST_REVIEWS, complaint_costs
from etl.jobs import Job
from etl.results import frame

# A place's costs lean on those of its whole kind, so all are found anew.
_RATED = """
    select hash(review_id) as key, place_id, kind, rating_of_5 as rating
    from drafted_aspect_opinions
    join core.places using (place_id)
    where is_first and rating_of_5 is not null
"""
_COMPLAINTS = """
    select hash(review_id) as key, aspect
    from drafted_aspect_opinions
    where polarity = 'negative' and rating_of_5 is not null
"""
_MONTHLY = """
    select
        place_id,
        aspect,
        year(review_date) * 12 + month(review_date) - 1 as month,
        count(*) as opinions,
        count(*) filter (polarity = 'positive') as praises
    from drafted_aspect_opinions
    semi join changed_places using (place_id)
    where review_date <= current_date + 1 and polarity <> 'neutral' and aspect <> 'other'
    group by all
"""


def run(job: Job) -> list[str]:
    with job.read("aspect_opinions") as connection:
        places = connection.sql(
            "select place_id from added_aspect_opinions"
            f" union select place_id from core.reviews where revision > {job.since}"
        ).to_arrow_table()
        connection.register("changed_places", places)
        tables = [connection.sql(it).to_arrow_table() for it in (_RATED, _COMPLAINTS, _MONTHLY)]
    rated, complaints, monthly = map(frame, tables)
    job.progress("Looking for what to fix first, and for changes")

    job.draft.empty("complaint_costs")
    costs = [_costs(reviews, complaints) for _, reviews in rated.groupby("kind")]
    for found in costs:
        job.draft.add("complaint_costs", found)
    if not job.since:
        job.draft.empty("aspect_changes")
    job.draft.remove("aspect_changes", places)
    job.draft.add("aspect_changes", find_changes(monthly))
    too_few = (
        "There are too few reviews to say what to fix first: it takes a place with "
        f"{FEWEST_REVIEWS} that have a rating and an opinion, and some complaints among them."
    )
    return [] if any(map(len, costs)) else [too_few]


def _costs(reviews: pd.DataFrame, complaints: pd.DataFrame) -> pd.DataFrame:
    numbers = pd.Index(reviews["key"]).get_indexer(complaints["key"])
    return complaint_costs(reviews, complaints.assign(review=numbers)[numbers >= 0])
