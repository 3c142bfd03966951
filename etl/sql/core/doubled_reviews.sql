-- Reviews that a place has twice: on two of its listings, or with an id and without. A download and
-- a crawl of one page do that. The copy that came first stands for both.
with merged as (
    select
        review_id,
        place_id,
        (listing_id, source_review_id is null) as origin,
        position,
        split_part(listing_id, ':', 1) as source,
        concat(text, liked, disliked) <> '' as has_words,
        -- A site puts a word for the score in place of a missing title, so titles are left out.
        (review_date, rating, rating_scale, regexp_replace(concat(text, liked, disliked), '\s', '', 'g'))
            as content
    from core.revised_reviews
    semi join core.overlapping_listings using (listing_id)
    where review_date is not null or length(concat(text, liked, disliked)) > 40
),

numbered as (
    select *, row_number() over (partition by origin, content order by position) as twin
    from merged
)

select review_id
from numbered
window alike as (partition by place_id, content, twin)
-- The same score on one day on two sites is two guests. A file that names no site may be of either.
qualify case
    when has_words or bool_or(source = 'file') over alike
        then row_number() over (alike order by position)
    else row_number() over (partition by place_id, content, twin, source order by position)
end > 1
