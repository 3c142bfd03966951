-- One row per imported file or crawl.
-- run_id: The id by which it can be undone.
-- origin: The file's name, or the site.
-- loaded_at: When it was stored, in local time.
-- rows_read: Rows that were read: the sum of the next three.
-- new_reviews: Reviews that the warehouse did not have.
-- known_reviews: Reviews that it already had.
-- rejected: Rows that could not be a review.
select
    run_id,
    min(origin) as origin,
    min(loaded_at) as loaded_at,
    sum(review_rows + rejected_rows)::bigint as rows_read,
    sum(new_reviews)::bigint as new_reviews,
    sum(review_rows - new_reviews)::bigint as known_reviews,
    sum(rejected_rows)::bigint as rejected
from raw.batches
where not is_undone
group by run_id
