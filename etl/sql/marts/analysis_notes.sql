-- One row per thing that the latest analysis had to say, such as too few reviews for a step.
-- step: The analysis that said it.
-- note: What it said.
select step, unnest(notes) as note
from results.steps
order by step
