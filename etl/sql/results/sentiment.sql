create table results.review_sentiment (
    review_id varchar not null,
    language varchar,
    score double not null,
    polarity varchar not null
);

create table results.aspect_mentions (
    review_id varchar not null,
    aspect varchar not null,
    score double not null,
    polarity varchar not null,
    quote varchar not null
);
