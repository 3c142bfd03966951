-- One row per place and source: the reviews that the source states against those collected.
-- listing_id: The place on one source.
-- stated: How many reviews the source says it has.
-- collected: How many of them the warehouse has.
-- missing: Stated less collected, or 0. Null where the source states no count.
-- share: Collected over stated. Above 1 where the source has since dropped old reviews.
-- oldest: The day of the oldest review collected.
-- newest: The day of the newest.
with collected as (
    select
        place_id as listing_id,
        count(distinct review_id) as collected,
        min(review_date) as oldest,
        max(review_date) as newest
    from raw.reviews
    group by place_id
),

compared as (
    select listings.*, stated_review_count as stated, coalesce(collected, 0) as collected, oldest, newest
    from listings
    left join collected using (listing_id)
)

select
    listing_id, place_id, source, name, stated, collected,
    stated - least(stated, collected) as missing,
    collected / nullif(stated, 0) as share,
    oldest, newest
from compared
