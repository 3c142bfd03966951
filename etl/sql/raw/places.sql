-- One observation per place and batch. Where a batch's rows disagree, the last value counts,
-- except for the kind, which goes by majority.
with seen as (
    select
        max(position) as position,
        any_value(run_id) as run_id,
        place_id,
        any_value(source) as source,
        any_value(source_place_id) as source_place_id,
        mode(place_kind order by position) as kind,
        arg_max(place_name, position) as name,
        arg_max(
            columns('^(city|postal_code|latitude|longitude|stars|address|region|country|price_band|cuisines)$'),
            position
        ),
        arg_max(place_rating, position) as rating,
        arg_max(place_url, position) as url,
        arg_max(place_review_count, position) as stated_review_count,
        arg_max(place_scores, position) as scores
    from identified
    group by batch_id, place_id
)

select md5_number(row(*columns(* exclude (position, run_id)))::varchar) as observation_id, *
from seen
