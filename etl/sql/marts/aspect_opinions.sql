-- One row per review and aspect that it mentions: its mentions taken together.
-- aspect: What is mentioned, such as staff, food or value.
-- score: The sum of the scores of the mentions that hold an opinion.
-- polarity: The sign of the score, or neutral where no mention holds an opinion.
select review_id, aspect, score, polarity
from results.aspect_opinions
