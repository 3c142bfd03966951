-- One row per place and topic.
-- topic_id: The topic's id.
-- membership: How much the place's reviews are about the topic.
select place_id, topic_id, membership
from results.place_topics
