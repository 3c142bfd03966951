-- One row per pair of places from different sources or files that look like one place.
-- other_place_id: The place that looks like the same one.
-- other_name: Its name.
-- other_source: Its source.
-- metres_apart: The distance between the two, where both have coordinates.
with named as (
    select
        place_id, source, kind, name, latitude, longitude,
        nullif(regexp_extract(url, '/hotel/(\w\w/[^./?#]+)', 1), '') as booking_page,
        nullif(strip_accents(lower(trim(split_part(city, ',', 1)))), '') as town,
        nullif(replace(postal_code, ' ', ''), '') as postal_code,
        regexp_extract_all(strip_accents(lower(name)), '[\pL\pN]+') as words
    from core.places
),

-- What is left of a name without its town and the words that any place may have.
telling as (
    select
        * exclude (words),
        list_sort(list_distinct([
            word for word in words
            if not list_contains(split(coalesce(town, ''), ' '), word) and word not in (
                'hotel', 'hotels', 'albergo', 'restaurant', 'ristorante', 'restaurante', 'resort',
                'spa', 'the', 'and', 'by', 'at', 'il', 'la', 'le', 'l', 'el', 'de', 'di', 'e',
                'ξενοδοχειο', 'εστιατοριο'
            )
        ])) as words
    from named
),

by_word as (
    select place_id, source, unnest(words) as word from telling
),

sharing as (
    select distinct one.place_id, other.place_id as other_place_id
    from by_word as one
    inner join by_word as other on one.word = other.word and one.source < other.source
    union
    -- Files that name no source may be of different sites.
    select one.place_id, other.place_id
    from telling as one
    inner join telling as other on one.words = other.words and one.place_id < other.place_id
    where one.source = 'file' and other.source = 'file' and one.words <> []
    union
    -- A crawl knows a hotel by Booking's number, and a file may know it only by its page.
    select one.place_id, other.place_id
    from telling as one
    inner join telling as other on one.booking_page = other.booking_page and one.place_id < other.place_id
),

compared as (
    select
        one.place_id, one.name, one.source,
        other.place_id as other_place_id, other.name as other_name, other.source as other_source,
        round(111_195 * sqrt(
            (one.latitude - other.latitude) ^ 2
            + ((one.longitude - other.longitude) * cos(radians(one.latitude))) ^ 2
        )) as metres_apart,
        one.booking_page = other.booking_page as is_same_page,
        one.words = other.words as is_same_name,
        one.words @> other.words or other.words @> one.words as is_part_of_name,
        -- Rome and Roma are one town.
        jaro_winkler_similarity(one.town, other.town) > 0.85 as is_same_town,
        one.postal_code = other.postal_code as is_same_postal_code
    from sharing
    inner join telling as one on sharing.place_id = one.place_id
    inner join telling as other on sharing.other_place_id = other.place_id
    where one.kind = other.kind
)

select place_id, name, source, other_place_id, other_name, other_source, metres_apart
from compared
anti join own.distinct_places as apart
    on least(compared.place_id, compared.other_place_id) = apart.place_id
    and greatest(compared.place_id, compared.other_place_id) = apart.other_place_id
where case
    when is_same_page then true
    when metres_apart is not null then
        (is_same_name and metres_apart < 1000) or (is_part_of_name and metres_apart < 150)
    when is_same_postal_code then is_part_of_name
    else is_same_name and coalesce(is_same_town, true)
end
