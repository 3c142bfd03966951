-- One row per clause of a review and aspect that it mentions.
-- aspect: What the clause is about, such as staff, food or value.
-- score: The clause's opinion. Higher is more positive, and 0 is the threshold.
-- polarity: positive, negative, or neutral where the clause holds no opinion.
-- quote: The clause, as the guest wrote it.
select review_id, aspect, score, polarity, quote
from results.aspect_mentions
