-- One row per review: the opinion in its words, whatever its rating.
-- score: Higher is more positive, and 0 is the threshold.
-- polarity: positive, negative, or neutral where the text holds no opinion.
-- language: The language that the review was read in.
select review_id, score, polarity, language
from results.review_sentiment
