-- One row per place and aspect with three or more complaints: what to fix first. These are
-- associations, not proven causes. Ratings are on a scale of 1 to 5.
-- aspect: What guests complain of.
-- priority: 1 for the place's aspect with the greatest rating_loss.
-- reviews: The place's reviews with a rating and a mention.
-- complaints: Those that complain of the aspect.
-- loss_per_complaint: How much lower such a review rates the place, other complaints being equal.
-- rating_loss: How much higher the place's mean rating would be without these complaints.
-- *_low: The lower end of its 95% interval.
-- *_high: The upper end of its 95% interval.
select
    place_id,
    aspect,
    row_number() over (partition by place_id order by cost * complaints desc, aspect) as priority,
    reviews,
    complaints,
    cost as loss_per_complaint,
    cost * complaints / reviews as rating_loss,
    (cost - 1.96 * deviation) * complaints / reviews as rating_loss_low,
    (cost + 1.96 * deviation) * complaints / reviews as rating_loss_high
from results.complaint_costs
