-- One row per kind of place, traveller type and aspect.
select kind, traveller, aspect, unnest(results.opinion_summary(score, polarity))
from aspect_opinions
join core.reviews using (review_id)
join core.places using (place_id)
where traveller is not null
group by kind, traveller, aspect
