-- One row per ranked place and topic. A place's rows add up to its score.
-- topic_id: The topic's id, or praise-other or complaint-other for what is on no topic.
-- side: positive for praise, negative for complaint.
-- label: The topic's name.
-- contribution: What the topic adds to the score. More praise than rivals adds, and so do fewer complaints.
select
    place_id,
    topic_id,
    case when starts_with(topic_id, 'praise') then 'positive' else 'negative' end as side,
    coalesce(label, 'Other ' || split_part(topic_id, '-', 1)) as label,
    contribution
from results.place_topics
left join topics using (topic_id)
