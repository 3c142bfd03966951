-- One row per review: the opinion in its words, whatever its rating.
-- score: Higher is more positive, and 0 is the threshold.
-- polarity: positive, negative, or neutral where the text holds no opinion.
-- language: The language that the review was read in.
-- liked_score: The score of the liked comment alone.
-- disliked_score: The score of the disliked comment alone.
-- is_corrected: True where a user chose the polarity. The score then has the sign of that choice.
select
    review_id,
    case corrected.polarity
        when 'positive' then greatest(abs(score), 1)
        when 'negative' then -greatest(abs(score), 1)
        when 'neutral' then 0
        else score
    end as score,
    coalesce(corrected.polarity, scored.polarity) as polarity,
    language,
    liked_score,
    disliked_score,
    corrected.polarity is not null as is_corrected
from results.review_sentiment as scored
left join own.polarities as corrected using (review_id)
