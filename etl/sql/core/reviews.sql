-- One row per review in `changed_reviews`. Its words come from the best observation: the original
-- before a translation, a whole text before a cut one, then the latest. Every other column takes
-- the latest value that any observation gave.
with observations as not materialized (
    select * exclude (observation_id) replace (
        coalesce(is_cut, regexp_matches(right(text, 40), '(\.\.\.|…)\s*More\s*$'), false) as is_cut,
        coalesce(is_translated, false) as is_translated
    )
    from raw.reviews
    semi join changed_reviews using (review_id)
),

repeated as (
    select review_id
    from raw.reviews
    semi join changed_reviews using (review_id)
    group by review_id
    having count(*) > 1
),

merged as (
    select
        review_id,
        arg_max(
            columns('^(language|title|text|liked|disliked|tip|reply|is_cut|is_translated)$'),
            (not is_translated, not is_cut, position)
        ),
        arg_max(
            columns(* exclude (
                review_id, position,
                language, title, text, liked, disliked, tip, reply, is_cut, is_translated
            )),
            position
        )
    from observations
    semi join repeated using (review_id)
    group by review_id
),

-- Most reviews are seen once, and need no merging.
reviews as (
    select * exclude (position) from observations anti join repeated using (review_id)
    union all by name
    select * from merged
)

select
    *,
    1 + 4 * (rating - 1) / (rating_scale - 1) as rating_of_5,
    case
        when regexp_matches(trip_type, '(?i)business|work|affaires|lavoro|affari|geschäft|negocio|trabajo|επαγγελ') then 'business'
        when regexp_matches(trip_type, '(?i)famil|famigl|οικογ') then 'family'
        when regexp_matches(trip_type, '(?i)couple|coppi|paar|pareja|ζευγ') then 'couple'
        when regexp_matches(trip_type, '(?i)friend|group|grup|\bami|freund|φίλ|παρέα|γκρουπ') then 'friends'
        when regexp_matches(trip_type, '(?i)solo|alone|singol|seul|individu|allein|solitario|μεμονωμ|μόν') then 'solo'
    end as traveller,
    (select revision from meta.state) as revision
from reviews
