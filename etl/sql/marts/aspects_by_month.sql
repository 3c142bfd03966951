-- One row per place, month and aspect.
-- month: The first day of the month in which the reviews were published.
select place_id, date_trunc('month', review_date)::date as month, aspect, unnest(results.opinion_summary(score, polarity))
from aspect_opinions
join core.reviews using (review_id)
where review_date is not null
group by place_id, date_trunc('month', review_date)::date, aspect
