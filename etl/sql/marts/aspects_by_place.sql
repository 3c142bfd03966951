-- One row per place and aspect.
-- aspect: What is scored, such as staff, food or value.
-- mentions: Reviews that mention the aspect.
-- praises: Those that praise it.
-- complaints: Those that complain of it.
-- positive_share: The share of praises among praises and complaints.
-- positive_share_low: The lower end of that share's 95% interval.
-- positive_share_high: The upper end of that share's 95% interval.
-- mean_score: The mean of the reviews' scores for the aspect. Higher is better.
-- mean_score_margin: Half the width of that mean's 95% interval.
select place_id, aspect, unnest(results.opinion_summary(score, polarity))
from aspect_opinions
join core.reviews using (review_id)
group by place_id, aspect
