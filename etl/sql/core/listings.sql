-- One row per place and source: the latest value that any observation gave for each fact.
with latest as (
    select place_id as listing_id, arg_max(columns(* exclude (position, place_id)), position)
    from raw.places
    semi join changed_places using (place_id)
    group by place_id
),

-- Both sites spell a place's name in its address, which stands in until a source gives the name.
slugs as (
    select
        listing_id,
        nullif(regexp_extract(url, '-Reviews-(?:or\d+-)?([^-.]+)', 1), '') as tripadvisor_slug,
        nullif(regexp_extract(url, '/hotel/\w\w/([^./?#]+)', 1), '') as booking_slug
    from latest
)

select latest.* replace (
    coalesce(kind, 'hotel') as kind,
    coalesce(
        name,
        replace(tripadvisor_slug, '_', ' '),
        array_to_string([upper(word[1]) || word[2:] for word in split(booking_slug, '-')], ' '),
        source_place_id
    ) as name
)
from latest
inner join slugs using (listing_id)
