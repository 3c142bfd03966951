-- One row per ranked place.
-- rank: Its rank among the places of its kind. 1 is the best.
-- score: The score behind the rank. Higher is better.
select place_id, rank, score, kind
from results.place_rankings
