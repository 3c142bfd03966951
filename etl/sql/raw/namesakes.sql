-- One merge per listing that a run ending in `$mark` is the first to bring, and that has the name
-- and city of an older one. Neither has a source's id. A listing is new only once, so a place that
-- the user has split stays split.
with known as (
    select listing_id, coalesce(merges.place_id, listing_id) as place_id, kind, 0 as position
    from core.listings
    left join own.merges using (listing_id)
    where source_place_id is null
),

brought as (
    select place_id as listing_id, place_id, arg_min(kind, position) as kind, min(position) as position
    from observed_places
    where source_place_id is null
        and ends_with(run_id, $mark)
        and place_id not in (select listing_id from known)
    group by place_id
),

pairs as (
    select brought.listing_id, older.listing_id as namesake, older.place_id, older.position
    from brought
    inner join (from known union all from brought) as older
        on split_part(brought.listing_id, ':#', 2) = split_part(older.listing_id, ':#', 2)
        and older.position < brought.position
        and coalesce(brought.kind = older.kind, true)
)

select listing_id, arg_min(place_id, (position, place_id)) as place_id
from pairs
-- A place is never itself merged into another.
where namesake not in (select listing_id from pairs)
group by listing_id
