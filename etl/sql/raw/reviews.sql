-- One observation per review row.
with seen as (
    select
        position, run_id, review_id, source_review_id, place_id, review_date, language, title,
        text, liked, disliked, rating, rating_scale, trip_type, room_type, nights, helpful_votes,
        author_review_count, author_helpful_votes, reply, reply_date, tip, stay_date,
        author_country, tags, is_cut, is_translated, original_language, sub_ratings
    from identified
    where record = 'review'
)

select md5_number(row(*columns(* exclude (position, run_id)))::varchar) as observation_id, *
from seen
