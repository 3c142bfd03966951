-- The rows of `arrivals` (batch rows, with their batch and `position`) with the warehouse's ids.
-- These formulas are part of the stored format: users' corrections and tables refer to the ids.
with placed as (
    select
        * exclude (source, place_id, review_id),
        coalesce(source, 'file') as source,
        place_id as source_place_id,
        review_id as source_review_id,
        coalesce(source, 'file') || ':' || coalesce(
            place_id,
            '#' || left(md5(lower(trim(place_name)) || chr(31) || lower(trim(coalesce(city, '')))), 12)
        ) as place_id
    from arrivals
    where record <> 'rejected'
),

unnamed as (
    select
        position,
        batch_id,
        place_id,
        -- White space is left out, because saving a file again may change its line ends.
        md5(concat_ws(
            chr(31), coalesce(review_date::varchar, ''), coalesce(rating::varchar, ''),
            regexp_replace(concat(title, chr(31), text, chr(31), liked, chr(31), disliked), '\s+', '', 'g')
        )) as content
    from placed
    where record = 'review' and source_review_id is null
),

-- Two guests who said the same on one day are the first and the second of their kind in any
-- download that covers that day.
numbered as (
    select
        position,
        content || '/' || row_number() over (
            partition by batch_id, place_id, content order by position
        ) as content_key
    from unnamed
)

select
    placed.*,
    left(md5(place_id || chr(31) || coalesce(source_review_id, content_key)), 16) as review_id
from placed
left join numbered using (position)
