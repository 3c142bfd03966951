-- One row per review: what the analyses read.
-- language: The language that it was read in: the stated one, unless its text is plainly in another. und is unknown.
-- terms: Its stems, negations and emoji names, in order, separated by spaces.
select review_id, language, terms
from results.cleaned_reviews
