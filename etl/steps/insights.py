"""What each place should fix first, and which of its aspects changed."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.aspects.changes import find_changes
from analysis.aspects.impacts import FEWEST_REVIEWS, complaint_costs
from etl.jobs import Job
from etl.results import replace_rows

_RATED = """
    select kind, place_id, rating_of_5 as rating, complaints
    from core.reviews
    join core.places using (place_id)
    join (
        select review_id, list(aspect) filter (polarity = 'negative') as complaints
        from aspect_opinions
        group by review_id
    ) using (review_id)
    where rating_of_5 is not null
"""
_MONTHLY = """
    select
        place_id,
        aspect,
        year(review_date) * 12 + month(review_date) - 1 as month,
        count(*) as opinions,
        count(*) filter (polarity = 'positive') as praises
    from aspect_opinions
    join core.reviews using (review_id)
    where review_date is not null and polarity <> 'neutral' and aspect <> 'other'
    group by all
    order by all
"""


def run(job: Job) -> None:
    job.progress("Looking for what to fix first, and for changes")
    with job.workspace.read() as connection:
        rated = connection.sql(_RATED).to_arrow_table()
        monthly = connection.sql(_MONTHLY).to_arrow_table().to_pandas()
    costs = []
    for kind in rated["kind"].unique():
        reviews = rated.filter(pc.field("kind") == kind)
        lists = reviews["complaints"].combine_chunks()
        complaints = {"review": lists.value_parent_indices(), "aspect": lists.flatten()}
        ratings = reviews.select(["place_id", "rating"]).to_pandas()
        costs.append(complaint_costs(ratings, pa.table(complaints).to_pandas()))
    found = pd.concat([cost for cost in costs if len(cost)] or [pd.DataFrame()])
    changes = find_changes(monthly)
    too_few = (
        "There are too few reviews to say what to fix first: it takes a place with "
        f"{FEWEST_REVIEWS} that have a rating and an opinion, and some complaints among them."
    )
    with job.storing([] if len(found) else [too_few]) as connection:
        replace_rows(connection, "complaint_costs", found)
        replace_rows(connection, "aspect_changes", changes)
