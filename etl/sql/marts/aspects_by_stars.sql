-- One row per kind of place, star class and aspect.
select kind, stars, aspect, unnest(results.opinion_summary(score, polarity))
from aspect_opinions
join core.reviews using (review_id)
join core.places using (place_id)
where stars is not null
group by kind, stars, aspect
