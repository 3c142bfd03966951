-- One row per example of a topic.
-- topic_id: The topic's id.
-- position: 1 for the best example.
-- quote: A sentence, as the guest wrote it.
select topic_id, position, review_id, quote
from results.topic_quotes
