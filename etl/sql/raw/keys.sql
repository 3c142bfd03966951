-- One row per row of `arrivals` (batch rows, with their batch and `position`): its place's id, and
-- for a review without an id a digest of what it says.
-- These formulas are part of the stored format: users' corrections and tables refer to the ids.
with placed as (
    select
        *,
        coalesce(source, 'file') || ':' || coalesce(
            place_id,
            '#' || left(md5(lower(trim(place_name)) || chr(31) || lower(trim(coalesce(city, '')))), 12)
        ) as listing_id
    from arrivals
)

select
    position,
    batch_id,
    listing_id,
    review_id as source_review_id,
    guest_mark,
    case when record = 'review' and review_id is null then
        -- Line ends are left out, because saving a file again may change them.
        md5(replace(replace(concat(
            listing_id, chr(31), review_date, chr(31), rating, chr(31),
            title, chr(31), text, chr(31), liked, chr(31), disliked
        ), chr(13), ''), chr(10), ''))
    end as content
from placed
