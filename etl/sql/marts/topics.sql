-- One row per topic that guests write about.
-- topic_id: The topic's id.
-- side: positive for a topic of praise, negative for one of complaint.
-- label: A short name for the topic.
-- terms: Its most telling words, strongest first.
-- weight: Its share of all that is said on its side.
select topic_id, kind, side, label, terms, weight
from results.topics
