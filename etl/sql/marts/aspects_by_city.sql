-- One row per kind of place, city and aspect.
select kind, city, aspect, unnest(results.opinion_summary(score, polarity))
from aspect_opinions
join core.reviews using (review_id)
join core.places using (place_id)
where city is not null
group by kind, city, aspect
