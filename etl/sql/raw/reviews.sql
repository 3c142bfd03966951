-- One observation per review row.
select
    position, run_id, warehouse_review_id as review_id, review_id as source_review_id,
    listing_id as place_id, review_date, language, title, text, liked, disliked, rating,
    rating_scale, trip_type, room_type, nights, helpful_votes, author_review_count,
    author_helpful_votes, reply, reply_date, tip, stay_date, author_country, tags,
    coalesce(
        is_cut,
        case when contains(text, 'More') then regexp_matches(text, '(\.\.\.|…)\s*More\s*$') end,
        false
    ) as is_cut,
    coalesce(is_translated, false) as is_translated,
    original_language, sub_ratings
from arrivals
where record = 'review'
