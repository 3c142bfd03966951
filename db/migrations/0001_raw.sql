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

-- The public views that the last build made, told from a user's own by their comment.
create table meta.marts (
    name varchar not null,
    comment varchar not null
);

create table raw.batches (
    batch_id varchar not null,
    run_id varchar not null,
    origin varchar not null,
    loaded_at timestamp not null,
    review_rows bigint not null,
    new_reviews bigint not null,
    rejected_rows bigint not null,
    is_undone boolean not null default false
);

-- Observations are only ever added, and an identical one only once. `position` is their order.
create table raw.places (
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

-- Compressing the texts would take longer than all the rest of an import.
create table raw.reviews (
    position bigint not null,
    revision bigint not null,
    review_id varchar not null,
    source_review_id varchar,
    place_id varchar not null,
    review_date date,
    language varchar,
    title varchar,
    text varchar using compression uncompressed,
    liked varchar using compression uncompressed,
    disliked varchar using compression uncompressed,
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
    -- The table that holds the observation: places or reviews.
    observed varchar not null,
    position bigint not null
);

-- Which of several reviews that say the same each guest wrote. `guest_mark` is described with the
-- batch format, and `nth` counts a mark's repeats within one batch.
create table raw.twins (
    content varchar not null,
    guest_mark varchar not null,
    nth bigint not null,
    twin bigint not null
);

create table raw.rejected_rows (
    run_id varchar not null,
    file varchar not null,
    line bigint,
    reason varchar not null
);
