-- One row per hotel with liked or disliked comments: the 118 variables of the Tb-NB paper's Hotels
-- data in its order, then place_id. A share is of the reviews whose source says.
-- type: 1-Star to 5-Star, or Other Facilities.
-- oldest_review: The date of its oldest review with a comment.
-- newest_review: The date of its newest review with a comment.
-- analysed_days: Days from the oldest to the newest, counting both.
-- analysed_reviews_per_day: analysed_reviews / analysed_days.
-- reviews_per_day: reviews / analysed_days.
-- analysed_reviews: Its reviews with a comment.
-- reviews: All its reviews: the number that the source states, or those stored if they are more.
-- analysed_share: analysed_reviews / reviews.
-- positive_comments: Its liked comments.
-- negative_comments: Its disliked comments.
-- overall_score: The overall rating that the source states.
-- cleaning_score: The source's score for cleanliness.
-- comfort_score: The source's score for comfort.
-- position_score: The source's score for location.
-- services_score: The source's score for facilities.
-- staff_score: The source's score for staff.
-- value_score: The source's score for value for money.
-- wifi_score: The source's score for free wifi.
-- positive_scores: The mean rating of the reviews with a liked comment.
-- negative_scores: The mean rating of the reviews with a disliked comment.
-- author_review_count: The mean number of reviews that its reviewers have written.
-- apartment_standard: The share of stays in a standard apartment.
-- apartment_superior: The share of stays in a superior apartment.
-- bungalow_standard: The share of stays in a standard bungalow or villa.
-- bungalow_superior: The share of stays in a superior bungalow or villa.
-- double_bed_standard: The share of stays in a standard room with a double bed.
-- double_bed_superior: The share of stays in a superior room with a double bed.
-- more_double_rooms: The share of stays in several double rooms.
-- more_rooms: The share of stays in several other rooms.
-- single_standard: The share of stays in a standard single room.
-- single_superior: The share of stays in a superior single room.
-- twin_standard: The share of stays in a standard room with two beds.
-- twin_superior: The share of stays in a superior room with two beds.
-- triple_standard: The share of stays in a standard triple room.
-- triple_superior: The share of stays in a superior triple room.
-- family_standard: The share of stays in a standard room for four or a family.
-- family_superior: The share of stays in a superior room for four or a family.
-- group_of_guests: The share of stays by two or more people.
-- single_traveller: The share of stays by one person.
-- business_trip: The share of stays by guests on business.
-- pleasure_trip: The share of stays by guests not on business.
-- stay_1_3: The share of stays of 1 to 3 nights.
-- stay_4_7: The share of stays of 4 to 7 nights.
-- stay_over_7: The share of stays of more than 7 nights.
-- with_a_pet: The share of stays with a pet.
-- other_room: The share of stays in none of the rooms above.
-- about_sleep: The share of reviews that mention sleep quality.
-- about_room: The share of reviews that mention the room.
-- about_services: The share of reviews that mention the services.
-- about_value: The share of reviews that mention value for money.
-- about_cleaning: The share of reviews that mention cleaning.
-- about_food: The share of reviews that mention food.
-- *_positive: Only liked comments count.
-- *_negative: Only disliked comments count.
with comments as (
    select
        review_id, place_id, neg_or_pos, booking_score, review_date, author_review_count,
        columns('_standard$|_superior$|^more_|^group_of|^single_traveller$|_trip$'),
        length_of_stay = '1-3' as stay_1_3,
        length_of_stay = '4-7' as stay_4_7,
        length_of_stay = '>7' as stay_over_7,
        with_a_pet,
        other_room,
        columns('^about_')
    from tbnb_reviews
    inner join (select review_id, place_id from core.reviews) using (review_id)
),

commented as (
    select review_id, place_id, max(columns(* exclude (review_id, place_id, neg_or_pos)))
    from comments
    group by review_id, place_id
),

totals as (
    select
        place_id,
        min(review_date) as oldest_review,
        max(review_date) as newest_review,
        newest_review - oldest_review + 1 as analysed_days,
        count(*) as analysed_reviews,
        avg(author_review_count) as author_review_count
    from commented
    group by place_id
),

sides as (
    select
        place_id,
        count(*) filter (neg_or_pos = 'Pos') as positive_comments,
        count(*) filter (neg_or_pos = 'Neg') as negative_comments,
        avg(booking_score) filter (neg_or_pos = 'Pos') as positive_scores,
        avg(booking_score) filter (neg_or_pos = 'Neg') as negative_scores
    from comments
    group by place_id
),

shares as (
    select
        place_id,
        avg(columns(* exclude (review_id, place_id, booking_score, review_date, author_review_count))::int)
    from commented
    group by place_id
),

side_shares as (
    select
        place_id,
        avg(columns(* exclude (
            review_id, place_id, neg_or_pos, booking_score, review_date, author_review_count
        ))::int) filter (neg_or_pos = 'Pos') as "\0_positive",
        avg(columns(* exclude (
            review_id, place_id, neg_or_pos, booking_score, review_date, author_review_count
        ))::int) filter (neg_or_pos = 'Neg') as "\0_negative"
    from comments
    group by place_id
),

hotels as (
    select places.*, greatest(stated_review_count, stored) as reviews
    from core.places
    inner join (select place_id, count(*) as stored from core.reviews group by place_id) using (place_id)
)

select
    name,
    case when stars >= 1 then floor(stars)::int || '-Star' else 'Other Facilities' end as type,
    postal_code,
    city,
    oldest_review,
    newest_review,
    analysed_days,
    analysed_reviews / analysed_days as analysed_reviews_per_day,
    reviews / analysed_days as reviews_per_day,
    analysed_reviews,
    reviews,
    analysed_reviews / reviews as analysed_share,
    positive_comments,
    negative_comments,
    rating as overall_score,
    scores['cleanliness'] as cleaning_score,
    scores['comfort'] as comfort_score,
    scores['location'] as position_score,
    scores['facilities'] as services_score,
    scores['staff'] as staff_score,
    coalesce(scores['value'], scores['value_for_money']) as value_score,
    scores['free_wifi'] as wifi_score,
    positive_scores,
    negative_scores,
    author_review_count,
    shares.* exclude (
        place_id, about_sleep, about_room, about_services, about_value, about_cleaning, about_food
    ),
    columns(lambda c: ends_with(c, '_positive') and c not like 'about%'),
    columns(lambda c: ends_with(c, '_negative') and c not like 'about%'),
    columns('^about_[a-z]+$'),
    columns('^about_.*_positive$'),
    columns('^about_.*_negative$'),
    place_id
from hotels
inner join totals using (place_id)
inner join sides using (place_id)
inner join shares using (place_id)
inner join side_shares using (place_id)
