-- One row per kind of place, region and aspect.
select kind, region, aspect, unnest(results.opinion_summary(score, polarity))
from aspect_opinions
join core.reviews using (review_id)
join core.places using (place_id)
where region is not null
group by kind, region, aspect
