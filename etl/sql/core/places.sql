-- One row per place. A merged place is its main listing, with the gaps filled from the others.
-- What is on one source's scale or is one source's own is never filled.
with members as (
    select listings.*, coalesce(merges.place_id, listing_id) as place_id
    from core.listings
    left join own.merges using (listing_id)
),

facts as (
    select
        place_id,
        arg_max(
            columns('^(city|postal_code|latitude|longitude|stars|address|region|country|price_band|cuisines)$'),
            (listing_id = place_id, listing_id)
        )
    from members
    group by place_id
)

select facts.*, source, source_place_id, kind, name, rating, url, stated_review_count, scores
from facts
inner join core.listings on facts.place_id = listings.listing_id
