-- One observation per place and batch. Where a batch's rows disagree, the last value counts,
-- except for the kind, which goes by majority.
with kinds as (
    select batch_id, listing_id, place_kind, count(*) as votes, min(position) as first_position
    from arrivals
    where record <> 'rejected' and place_kind is not null
    group by all
),

majority as (
    select batch_id, listing_id, arg_max(place_kind, (votes, -first_position)) as kind
    from kinds
    group by all
),

latest as (
    select
        batch_id,
        listing_id,
        max(position) as position,
        any_value(run_id) as run_id,
        coalesce(any_value(source), 'file') as source,
        any_value(place_id) as source_place_id,
        arg_max(place_name, position) as name,
        arg_max(
            columns('^(city|postal_code|latitude|longitude|stars|address|region|country|price_band|cuisines)$'),
            position
        ),
        arg_max(place_rating, position) as rating,
        arg_max(place_url, position) as url,
        arg_max(place_review_count, position) as stated_review_count,
        arg_max(place_scores, position) as scores
    from arrivals
    where record <> 'rejected'
    group by batch_id, listing_id
)

select listing_id as place_id, * exclude (batch_id, listing_id)
from latest
left join majority using (batch_id, listing_id)
