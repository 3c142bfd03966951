-- One row per review whose words plainly disagree with its stars: 4 or more stars with a negative
-- text, or 2 or fewer with a positive one.
-- sentiment: The opinion in its words, as in review_sentiment.
-- direction: words worse, or words better.
-- gap: How many stars lie between the rating and what the words suggest.
with read as (
    select
        review_id, place_id, rating_of_5, score as sentiment,
        3 + 2 * tanh(score / 4) as suggested
    from core.reviews
    join results.review_sentiment using (review_id)
    left join (select review_id, tone from results.review_tones) using (review_id)
    -- One half alone is only the good or only the bad, whatever the guest thought overall.
    where case
        when rating_of_5 >= 4 then
            score < -3 and coalesce(tone, 0) < 3.5 and coalesce(text, liked) is not null
        when rating_of_5 <= 2 then
            score > 2 and coalesce(tone, 5) > 3.5 and coalesce(text, disliked) is not null
    end
)

select
    review_id, place_id, rating_of_5, sentiment,
    case when sentiment < 0 then 'words worse' else 'words better' end as direction,
    abs(rating_of_5 - suggested) as gap
from read
