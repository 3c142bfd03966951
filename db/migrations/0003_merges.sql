-- Listings that the user joined to another place. `place_id` is itself a listing that is not here.
create table own.merges (
    listing_id varchar not null,
    place_id varchar not null
);

-- Pairs of listings that the user said are different places, the lesser id first.
create table own.distinct_places (
    place_id varchar not null,
    other_place_id varchar not null
);
