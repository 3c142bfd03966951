-- One row per review: how useful it is to a reader.
-- h_ratio: Its author's helpful votes per review.
-- is_helpful: The vote and H-ratio rule. Null where a missing input leaves it unknown.
-- score: How useful the review is predicted to be. Higher is better.
with ratios as (
    select
        review_id,
        helpful_votes,
        author_helpful_votes / nullif(author_review_count, 0) as h_ratio
    from core.reviews
)

select
    review_id,
    h_ratio,
    helpful_votes >= 4 and h_ratio > 0.5 and h_ratio < helpful_votes as is_helpful,
    score
from ratios
left join results.helpfulness_scores using (review_id)
