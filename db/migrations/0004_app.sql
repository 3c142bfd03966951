-- Places that a user compares with each other.
create table own.competitor_sets (
    name varchar not null,
    place_id varchar not null
);

-- A user's own districts. `rings` are closed outlines, each a list of [longitude, latitude].
create table own.districts (
    name varchar not null,
    rings json not null
);

create table own.saved_queries (
    name varchar not null,
    query varchar not null
);
