-- `method` is default or paper. The paper's rows are made on request.
create table results.topics (
    method varchar not null,
    topic_id varchar not null,
    kind varchar not null,
    language varchar not null,
    side varchar not null,
    label varchar not null,
    terms varchar[] not null,
    weight double not null,
    alpha double not null,
    coherence double not null
);

create table results.topic_coherence (
    method varchar not null,
    kind varchar not null,
    language varchar not null,
    side varchar not null,
    topic_count integer not null,
    coherence double not null
);

create table results.review_topics (
    review_id varchar not null,
    topic_id varchar not null,
    share float not null
);

create table results.topic_quotes (
    topic_id varchar not null,
    position integer not null,
    review_id varchar not null,
    quote varchar not null
);
