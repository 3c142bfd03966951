-- One row per hotel, restaurant or other place.
-- place_id: The place's id in this warehouse: its source, a colon, and the source's id for it.
-- source: Where its reviews come from, such as booking or tripadvisor.
-- kind: hotel, restaurant, or another kind that the source gave.
-- name: The place's name.
-- city: The city it is in.
-- postal_code: Its postal code.
-- latitude: Degrees north.
-- longitude: Degrees east.
-- stars: A hotel's star class.
-- rating: The overall rating that the source states, on the source's scale.
-- source_place_id: The source's own id for the place, if it gave one.
-- address: Its street address.
-- region: The region it is in.
-- country: The country it is in.
-- price_band: Its price band, in the source's symbols.
-- cuisines: A restaurant's cuisines.
-- url: Its page at the source.
-- stated_review_count: How many reviews the source says it has.
-- scores: The source's category scores for the place, by the source's name for each.
select
    place_id, source, kind, name, city, postal_code, latitude, longitude, stars, rating,
    source_place_id, address, region, country, price_band, cuisines, url, stated_review_count,
    scores
from core.places
