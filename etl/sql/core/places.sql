-- One row per place in `changed_places`: the latest value that any observation gave for each fact.
with latest as (
    select
        place_id,
        arg_max(columns(* exclude (observation_id, position, place_id)), position)
    from raw.places
    semi join changed_places using (place_id)
    group by place_id
)

select * replace (coalesce(kind, 'hotel') as kind, coalesce(name, source_place_id) as name)
from latest
