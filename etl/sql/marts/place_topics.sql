-- One row per ranked place and topic of its kind.
-- topic_id: The topic's id.
-- membership: The topic's share of what the place's reviews say on its side. 0 if they say nothing.
-- strength: The stars of praise or complaint that its average review spends on the topic. The ranking compares these.
select place_id, topic_id, membership, strength
from results.place_topics
semi join results.topics using (topic_id)
