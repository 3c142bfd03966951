-- One row per batch that has just been stored. A review is new in the first batch that brings it.
with earlier as (
    select review_id from raw.reviews where position < (select min(position) from keys)
    union all
    select review_id from core.doubled_reviews
),

firsts as (
    select min(position) as position
    from arrivals
    anti join earlier on arrivals.warehouse_review_id = earlier.review_id
    where record = 'review'
    group by warehouse_review_id
)

select
    batch_id,
    run_id,
    origin,
    count(*) filter (record = 'review') as review_rows,
    count(firsts.position) as new_reviews,
    count(*) filter (record = 'rejected') as rejected_rows,
    current_localtimestamp() as loaded_at
from arrivals
left join firsts using (position)
group by batch_id, run_id, origin
