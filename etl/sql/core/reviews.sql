-- One row per review. Most were seen once and are read from raw, so that no text is stored twice.
with reviews as (
    select *, place_id as listing_id
    from raw.reviews
    anti join core.revised_reviews using (review_id)
    union all by name
    select *
    from core.revised_reviews
    anti join core.doubled_reviews using (review_id)
)

select
    * exclude (position),
    1 + 4 * (rating - 1) / (rating_scale - 1) as rating_of_5,
    case
        when regexp_matches(trip_type, '(?i)business|work|affaires|lavoro|affari|geschäft|negocio|trabajo|επαγγελ') then 'business'
        when regexp_matches(trip_type, '(?i)famil|famigl|οικογ') then 'family'
        when regexp_matches(trip_type, '(?i)couple|coppi|paar|pareja|ζευγ|ζεύγ') then 'couple'
        when regexp_matches(trip_type, '(?i)friend|group|grup|\bami|freund|φίλ|παρέα|γκρουπ|ομάδ') then 'friends'
        when regexp_matches(trip_type, '(?i)solo|alone|singol|seul|individu|allein|solitario|μεμονωμ|μόν') then 'solo'
    end as traveller,
    case
        when room_type is null then null
        when regexp_matches(room_type, '(?i)apart|appart|studio|estudio|wohnung|monolocale|διαμέρισμα|στούντιο') then 'apartment'
        when regexp_matches(room_type, '(?i)bungalow|chalet|\bvilla\b|cottage|μπανγκαλ|βίλα') then 'bungalow'
        when regexp_matches(room_type, '(?i)famil|quadrupl|cuádrupl|vierbett|οικογεν|τετράκλιν') then 'family'
        when regexp_matches(room_type, '(?i)tripl|dreibett|τρίκλιν') then 'triple'
        when regexp_matches(room_type, '(?i)doubl|dobl|doppel|doppia|matrimonial|queen|\bking|διπλό') then 'double'
        when regexp_matches(room_type, '(?i)twin|(2|two) single|jumeaux|zweibett|(2|due) letti|(2|dos) camas|2 μονά') then 'twin'
        when regexp_matches(room_type, '(?i)δίκλιν') then 'double'
        when regexp_matches(room_type, '(?i)single|singola|simple|einzel|individu|μονόκλιν') then 'single'
        else 'other'
    end as room_class,
    regexp_matches(
        room_type, '(?i)sup[eé]rieur|superior|de ?luxe|luxury|lujo|executive|premi|suite|\bclub\b|σουίτα'
    ) as is_superior_room
from reviews
