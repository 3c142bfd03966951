-- One row per review and main topic of it.
-- topic_id: The topic's id.
-- share: The topic's share of what the review says on that side.
select review_id, topic_id, share
from results.review_topics
