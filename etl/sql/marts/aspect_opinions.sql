-- One row per review and aspect that it mentions: its mentions taken together.
-- aspect: What is mentioned, such as staff, food or value.
-- score: The sum of the scores of the mentions that hold an opinion.
-- polarity: The sign of the score, or neutral where no mention holds an opinion.
with summed as (
    select review_id, aspect, coalesce(sum(score) filter (polarity <> 'neutral'), 0) as score
    from results.aspect_mentions
    group by review_id, aspect
)

select
    review_id,
    aspect,
    score,
    case when score > 0 then 'positive' when score < 0 then 'negative' else 'neutral' end as polarity
from summed
