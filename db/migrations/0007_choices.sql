-- `value` is JSON.
create table own.settings (
    name varchar not null,
    value varchar not null
);

-- Words that users added to an aspect, or took from it.
create table own.aspect_words (
    kind varchar not null,
    language varchar not null,
    aspect varchar not null,
    word varchar not null,
    is_included boolean not null
);

-- Reviews whose polarity a user corrected.
create table own.polarities (
    review_id varchar not null,
    polarity varchar not null
);

-- Evaluations take minutes to make, so they outlast rebuilds. `rows` is a JSON array of objects.
create table own.evaluations (
    method varchar not null,
    name varchar not null,
    made_at timestamp not null,
    rows varchar not null
);
