-- One row per row that an importer could not take for a review.
select run_id, origin as file, line, reason
from arrivals
where record = 'rejected'
