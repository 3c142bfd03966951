-- One row per place and source: the reviews that the source states against those collected.
-- listing_id: The place on one source.
-- stated: How many reviews the source says it has.
-- collected: How many of them the warehouse has.
-- missing: Stated less collected, or 0. Null where the source states no count.
-- share: Collected over stated. Above 1 where the source has since dropped old reviews.
-- oldest: The day of the oldest review collected.
-- newest: The day of the newest.
with shown as (
    select listing_id, count(*) as shown, min(review_date) as oldest, max(review_date) as newest
    from core.reviews
    group by listing_id
),

-- A review that a merged place also has from another source is shown once, but was collected.
identified as (
    select place_id as listing_id, count(distinct source_review_id) as identified
    from raw.reviews
    group by place_id
),

compared as (
    select
        listing_id, place_id, source, name, oldest, newest,
        stated_review_count as stated,
        greatest(shown, identified, 0) as collected
    from listings
    left join shown using (listing_id)
    left join identified using (listing_id)
)

select
    listing_id, place_id, source, name, stated, collected,
    stated - least(stated, collected) as missing,
    collected / nullif(stated, 0) as share,
    oldest, newest
from compared
