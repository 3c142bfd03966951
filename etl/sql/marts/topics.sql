-- One row per topic that guests write about. Each kind of place and language has its own.
-- topic_id: The topic's id. It stays the same when topics are fitted again.
-- side: positive for a topic of praise, negative for one of complaint.
-- label: The name that you gave it, or else its first terms.
-- terms: Its most telling words and phrases, strongest first.
-- weight: Its share of all that is said on its side about its kind of place.
-- language: The language of its reviews.
-- is_renamed: True where the label is your own.
-- coherence: How much more often than by chance its top terms occur together.
select
    topic_id, fitted.kind, fitted.side, coalesce(name, label) as label, terms, weight,
    fitted.language, name is not null as is_renamed, coherence
from results.topics as fitted
join own.topics using (topic_id)
