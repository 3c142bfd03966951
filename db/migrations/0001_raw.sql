create schema meta;
create schema raw;
-- What users made. It survives every rebuild.
create schema own;

create table meta.migrations (
    version integer not null,
    applied_at timestamp not null default current_localtimestamp()
);

-- One row. `revision` counts changes to the reviews. `build` identifies the SQL models that made
-- everything outside meta, raw and own.
create table meta.state (
    revision bigint not null,
    build varchar
);
insert into meta.state values (0, null);

create table raw.batches (
    batch_id varchar not null,
    run_id varchar not null,
    origin varchar not null,
    loaded_at timestamp not null,
    review_rows bigint not null,
    new_reviews bigint not null,
    rejected_rows bigint not null
);

-- Observations are only ever added, and an identical one only once. `position` is their order.
create table raw.places (
    observation_id uhugeint not null,
    position bigint not null,
    place_id varchar not null,
    source varchar not null,
    source_place_id varchar,
    kind varchar,
    name varchar,
    city varchar,
    postal_code varchar,
    latitude double,
    longitude double,
    stars double,
    rating double,
    address varchar,
    region varchar,
    country varchar,
    price_band varchar,
    cuisines varchar[],
    url varchar,
    stated_review_count integer,
    scores map(varchar, double)
);

create table raw.reviews (
    observation_id uhugeint not null,
    position bigint not null,
    review_id varchar not null,
    source_review_id varchar,
    place_id varchar not null,
    review_date date,
    language varchar,
    title varchar,
    text varchar,
    liked varchar,
    disliked varchar,
    rating double,
    rating_scale integer,
    trip_type varchar,
    room_type varchar,
    nights integer,
    helpful_votes integer,
    author_review_count integer,
    author_helpful_votes integer,
    reply varchar,
    reply_date date,
    tip varchar,
    stay_date date,
    author_country varchar,
    tags varchar[],
    is_cut boolean,
    is_translated boolean,
    original_language varchar,
    sub_ratings map(varchar, double)
);

-- Which imports and crawls brought an observation, so that undoing one keeps what another saw too.
create table raw.sightings (
    run_id varchar not null,
    observation_id uhugeint not null
);

create table raw.rejected_rows (
    run_id varchar not null,
    file varchar not null,
    line bigint,
    reason varchar not null
);
