-- One row per place and source. A place has several listings once the user has merged them.
-- listing_id: The listing's id. It is the place's id until the listing is merged into another.
select
    listing_id, coalesce(merges.place_id, listing_id) as place_id, source, source_place_id, kind,
    name, city, rating, url, stated_review_count, scores
from core.listings
left join own.merges using (listing_id)
