-- One row per change in a place's aspect that is more than chance allows.
-- aspect: What changed.
-- against: previous period, or same season last year.
-- direction: better or worse.
-- period_start: The first day of the 3, 6 or 12 months in which the change is clearest.
-- period_end: Their last day.
-- earlier_start: The first day of the equally long period that they are held against.
-- positive_share: The share of praise among the period's opinions of the aspect.
-- positive_share_before: The same in the earlier period.
-- opinions: Reviews with an opinion of the aspect in the period.
-- opinions_before: The same in the earlier period.
-- p_value: By Fisher's exact test, two-sided.
with dated as (
    select *, make_date(month // 12, month % 12 + 1, 1) as last_month
    from results.aspect_changes
)

select
    place_id,
    aspect,
    against,
    case when praises / opinions > praises_before / opinions_before then 'better' else 'worse' end
        as direction,
    (last_month - to_months(months - 1))::date as period_start,
    last_day(last_month) as period_end,
    (last_month - to_months(months - 1 + back))::date as earlier_start,
    praises / opinions as positive_share,
    praises_before / opinions_before as positive_share_before,
    opinions,
    opinions_before,
    p_value
from dated
