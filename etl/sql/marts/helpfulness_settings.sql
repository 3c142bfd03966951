-- One row: how helpfulness is labelled and scored. `guestlens helpfulness settings` changes it.
-- method: default, or paper for the published SVM.
-- fewest_votes: A helpful review has at least this many votes.
-- h_ratio_above: A helpful review's author has more than this many votes per review.
select
    coalesce(any_value(value ->> '$') filter (name = 'helpfulness.method'), 'default') as method,
    coalesce(any_value(value) filter (name = 'helpfulness.fewest_votes')::integer, 4) as fewest_votes,
    coalesce(any_value(value) filter (name = 'helpfulness.h_ratio_above')::double, 0.5) as h_ratio_above
from own.settings
