-- One row per review: how useful it is to a reader.
-- h_ratio: Its author's helpful votes per review.
-- is_helpful: The vote and H-ratio rule. Null where a missing input leaves it unknown.
-- score: How useful what it says is predicted to be, from 0 to 1. Higher is better.
-- reason: Why, in a few words.
-- model: What scored it: starter, workspace (learned from the votes here) or paper.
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
    helpful_votes >= fewest_votes
    and h_ratio > h_ratio_above
    and h_ratio < helpful_votes as is_helpful,
    score,
    reason,
    model
from ratios
cross join helpfulness_settings
left join results.helpfulness_scores using (review_id)
