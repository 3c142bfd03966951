-- One row per liked or disliked comment on a hotel: the 38 variables of the Tb-NB paper's Reviews
-- data, in its order. A flag is null where the source does not say.
-- name: The hotel's name.
-- comment_id: The review's id, followed by :pos or :neg.
-- text: The comment.
-- neg_or_pos: Pos for what the guest liked, and Neg for what the guest disliked.
-- booking_score: The guest's rating of the stay.
-- sort_position: The review's position among the hotel's, newest first.
-- apartment_standard: The stay was in a standard apartment.
-- apartment_superior: The stay was in a superior apartment.
-- bungalow_standard: The stay was in a standard bungalow or villa.
-- bungalow_superior: The stay was in a superior bungalow or villa.
-- double_bed_standard: The stay was in a standard room with a double bed.
-- double_bed_superior: The stay was in a superior room with a double bed.
-- more_double_rooms: The stay was in several double rooms.
-- more_rooms: The stay was in several other rooms.
-- single_standard: The stay was in a standard single room.
-- single_superior: The stay was in a superior single room.
-- twin_standard: The stay was in a standard room with two beds.
-- twin_superior: The stay was in a superior room with two beds.
-- triple_standard: The stay was in a standard triple room.
-- triple_superior: The stay was in a superior triple room.
-- family_standard: The stay was in a standard room for four or a family.
-- family_superior: The stay was in a superior room for four or a family.
-- group_of_guests: The stay was by two or more people.
-- single_traveller: The stay was by one person.
-- business_trip: The stay was by guests on business.
-- pleasure_trip: The stay was by guests not on business.
-- length_of_stay: 1-3, 4-7 or >7 nights.
-- with_a_pet: The guest brought a pet.
-- other_room: The stay was in none of the rooms above.
-- about_sleep: The comment mentions sleep quality.
-- about_room: The comment mentions the room.
-- about_services: The comment mentions the services.
-- about_value: The comment mentions value for money.
-- about_cleaning: The comment mentions cleaning.
-- about_food: The comment mentions food.
with stays as (
    select
        reviews.*,
        places.name,
        row_number() over (
            partition by place_id order by review_date desc nulls last, review_id
        ) as sort_position,
        lower(array_to_string(tags, '|')) as tagged,
        coalesce(regexp_matches(tagged, '\d+ rooms'), case when room_class is not null then false end)
            as is_several,
        case when is_several then 'several' else room_class end as room,
        coalesce(contains(tagged, 'business trip') or null, traveller = 'business') as is_business
    from core.reviews
    inner join core.places using (place_id)
    where places.kind = 'hotel'
),

comments as (
    select stays.* exclude (text), side, case side when 'Pos' then liked else disliked end as comment
    from stays
    cross join (values ('Pos'), ('Neg')) as sides (side)
    where comment is not null
),

mentions as (
    select review_id, list({'aspect': aspect, 'quote': quote}) as mentioned
    from results.aspect_mentions
    group by review_id
),

described as (
    select
        comments.*,
        [found.aspect for found in coalesce(mentioned, []) if contains(comment, found.quote)] as aspects
    from comments
    left join mentions using (review_id)
)

select
    name,
    review_id || ':' || lower(side) as comment_id,
    review_id,
    comment as text,
    side as neg_or_pos,
    rating as booking_score,
    sort_position,
    review_date,
    author_review_count,
    room = 'apartment' and not is_superior_room as apartment_standard,
    room = 'apartment' and is_superior_room as apartment_superior,
    room = 'bungalow' and not is_superior_room as bungalow_standard,
    room = 'bungalow' and is_superior_room as bungalow_superior,
    room = 'double' and not is_superior_room as double_bed_standard,
    room = 'double' and is_superior_room as double_bed_superior,
    is_several and room_class in ('double', 'twin') as more_double_rooms,
    is_several and room_class not in ('double', 'twin') as more_rooms,
    room = 'single' and not is_superior_room as single_standard,
    room = 'single' and is_superior_room as single_superior,
    room = 'twin' and not is_superior_room as twin_standard,
    room = 'twin' and is_superior_room as twin_superior,
    room = 'triple' and not is_superior_room as triple_standard,
    room = 'triple' and is_superior_room as triple_superior,
    room = 'family' and not is_superior_room as family_standard,
    room = 'family' and is_superior_room as family_superior,
    traveller in ('couple', 'family', 'friends') as group_of_guests,
    traveller = 'solo' as single_traveller,
    is_business as business_trip,
    not is_business as pleasure_trip,
    case when nights > 7 then '>7' when nights > 3 then '4-7' when nights > 0 then '1-3' end
        as length_of_stay,
    regexp_matches(tagged, '\bpets?\b') as with_a_pet,
    room = 'other' as other_room,
    list_contains(aspects, 'sleep') as about_sleep,
    list_contains(aspects, 'room') as about_room,
    list_contains(aspects, 'services') as about_services,
    list_contains(aspects, 'value') as about_value,
    list_contains(aspects, 'cleaning') as about_cleaning,
    list_contains(aspects, 'food') as about_food
from described
