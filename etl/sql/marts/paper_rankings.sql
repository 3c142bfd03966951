-- One row per place in the published ranking, as of the last `guestlens rank --method paper`.
-- rank: Its rank among the places of its kind. 1 is the best.
-- score: R for λ = 0.5. For any λ it is (1 - λ) * praise - λ * complaints.
-- praise: S+, its total superiority on the positive topics.
-- complaints: S-, its total superiority on the negative topics.
select place_id, kind, rank, score, praise, complaints
from results.paper_rankings
