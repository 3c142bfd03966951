-- One row per language and term, for the 5,000 terms that weigh most in sentiment.
-- language: The language of the model.
-- term: A word in quotation marks, a stem, or a pair of stems. ¬ marks a negated one, ^ the start of a clause, … one word between, and ◦ a subject beside an opinion word.
-- weight: What it adds to a score. Higher is more positive.
select language, term, weight
from results.term_weights
