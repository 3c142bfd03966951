-- One row per review in `changed_reviews`. Its words come from the best observation: the original
-- before a translation, a whole text before a cut one, then the latest. Every other column takes
-- the latest value that any observation gave.
with merged as (
    select
        review_id,
        min(position) as position,
        any_value(place_id) as listing_id,
        arg_max(
            columns('^(language|title|text|liked|disliked|tip|reply|is_cut|is_translated)$'),
            (not is_translated, not is_cut, position)
        ),
        arg_max(
            columns(* exclude (
                review_id, place_id, position, revision,
                language, title, text, liked, disliked, tip, reply, is_cut, is_translated
            )),
            position
        )
    from raw.reviews
    semi join changed_reviews using (review_id)
    group by review_id
)

select
    merged.*,
    coalesce(merges.place_id, listing_id) as place_id,
    (select revision from meta.state) as revision
from merged
left join own.merges using (listing_id)
