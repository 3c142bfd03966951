-- Listings that may have a review under two ids: those of a merged place, and those whose reviews
-- came with ids in one run and without in another.
with mixed as (
    select place_id
    from raw.reviews
    group by place_id
    having count(source_review_id) between 1 and count(*) - 1
)

select place_id as listing_id
from raw.reviews
semi join mixed using (place_id)
inner join raw.sightings using (position)
where observed = 'reviews'
group by place_id, run_id
having count(source_review_id) = 0
union
select unnest([listing_id, place_id]) from own.merges
