-- Reviews that a merged place has on two of its listings, such as a download and a crawl of one
-- page. The copy that came first stands for both.
with merged as (
    select
        review_id,
        place_id,
        listing_id,
        position,
        -- A site puts a word for the score in place of a missing title, so titles are left out.
        (review_date, rating, rating_scale, regexp_replace(concat(text, liked, disliked), '\s', '', 'g'))
            as content
    from core.revised_reviews
    semi join own.merges using (place_id)
    where review_date is not null or length(concat(text, liked, disliked)) > 40
),

numbered as (
    select *, row_number() over (partition by listing_id, content order by position) as twin
    from merged
)

select review_id
from numbered
qualify row_number() over (partition by place_id, content, twin order by position) > 1
