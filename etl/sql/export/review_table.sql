-- One row per review, with the ids that its source gave. The rows keep the order in which they
-- came, which is what tells apart reviews that have no id and say the same.
with arrivals as (
    select review_id, min(position) as position from raw.reviews group by review_id
)

select
    listings.source,
    listings.kind as place_kind,
    listings.source_place_id as place_id,
    listings.name as place_name,
    city, postal_code, latitude, longitude, stars,
    listings.rating as place_rating,
    reviews.source_review_id as review_id,
    review_date, language, title, text, liked, disliked, reviews.rating, rating_scale, trip_type,
    room_type, nights, helpful_votes, author_review_count, author_helpful_votes, reply, reply_date,
    tip, stay_date, author_country, tags, is_cut, is_translated, original_language, address, region,
    country, price_band, cuisines,
    listings.url as place_url,
    listings.stated_review_count as place_review_count,
    sub_ratings,
    listings.scores as place_scores
from core.reviews
inner join core.listings using (listing_id)
inner join arrivals on reviews.review_id = arrivals.review_id
order by arrivals.position
