-- One row per topic of the published method, as of the last `guestlens rank --method paper`.
-- topic_id: The topic's id among those of its kind.
-- language: The language of its reviews.
-- side: positive for a topic of praise, negative for one of complaint.
-- terms: Its most telling words, strongest first.
-- weight: Its prevalence: its share of all that is said on its side.
-- alpha: Its optimised Dirichlet prior.
-- coherence: How much more often than by chance its top terms occur together.
select topic_id, kind, language, side, terms, weight, alpha, coherence
from results.topics
where method = 'paper'
