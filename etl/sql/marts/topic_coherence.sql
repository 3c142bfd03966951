-- One row per number of topics that was tried. The one with the highest coherence was chosen.
-- method: default, or paper once the paper's method has been run.
-- language: The language of the reviews.
-- side: positive for topics of praise, negative for those of complaint.
-- topic_count: The number of topics.
-- coherence: Their mean probabilistic coherence.
select method, kind, language, side, topic_count, coherence
from results.topic_coherence
