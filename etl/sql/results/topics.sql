create table results.topics (
    topic_id varchar not null,
    kind varchar not null,
    side varchar not null,
    label varchar not null,
    terms varchar[] not null,
    weight double not null
);

create table results.place_topics (
    place_id varchar not null,
    topic_id varchar not null,
    membership double not null
);

create table results.place_rankings (
    place_id varchar not null,
    kind varchar not null,
    rank integer not null,
    score double not null
);
