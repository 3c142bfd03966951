-- One row per review: the opinion in its words, whatever its rating.
-- score: Higher is more positive, and 0 is the threshold.
-- polarity: positive, negative, or neutral where the text holds no opinion.
-- language: The language that the review was read in.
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
    corrected.polarity is not null as is_corrected
from results.review_sentiment as scored
left join own.polarities as corrected using (review_id)
