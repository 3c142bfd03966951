-- One row per place with any rating or opinion. Stars decide most of the order, and words adjust it.
-- rank: Its rank among the places of its kind. 1 is the best, and equal scores share a rank.
-- score: About how many stars it is above the average place of its kind, or below.
-- best_rank: The better end of the rank's 90% interval.
-- worst_rank: The worse end of the rank's 90% interval.
-- has_enough_reviews: False where its reviews count as fewer than five recent ones.
-- words_rank: Its rank by its reviews' words alone.
-- words_score: Its score by its reviews' words alone.
-- reviews: Its reviews with a rating or an opinion.
-- mean_rating: Their plain mean rating, from 1 to 5.
select
    place_id, rank, score, kind, best_rank, worst_rank, has_enough_reviews, words_rank,
    words_score, reviews, mean_rating
from results.place_rankings
