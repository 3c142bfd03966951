-- One row per place, topic and month in which a review was about it. Undated reviews are left out.
-- topic_id: The topic's id.
-- month: The month's first day.
-- reviews: The reviews that have it among their main topics.
-- share: The sum of their shares. Divide by a count of reviews to compare months.
select
    place_id,
    topic_id,
    date_trunc('month', review_date)::date as month,
    count(*) as reviews,
    sum(share) as share
from results.review_topics
join core.reviews using (review_id)
where review_date is not null
group by all
