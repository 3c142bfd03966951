-- One row per arriving batch. A review is new in the first batch that brings it.
with firsts as (
    select arg_min(batch_id, position) as batch_id
    from identified
    anti join core.reviews using (review_id)
    where record = 'review'
    group by review_id
),

new as (
    select batch_id, count(*) as new_reviews from firsts group by batch_id
),

arrived as (
    select
        batch_id,
        run_id,
        origin,
        count(*) filter (record = 'review') as review_rows,
        count(*) filter (record = 'rejected') as rejected_rows
    from arrivals
    group by all
)

select arrived.*, coalesce(new_reviews, 0) as new_reviews, current_localtimestamp() as loaded_at
from arrived
left join new using (batch_id)
