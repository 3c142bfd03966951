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

-- A bound of the Wilson interval of a share: z is -1.96 for the lower and 1.96 for the upper.
create macro results.share_bound(hits, total, z) as (
    hits + z * z / 2 + z * sqrt(hits * (total - hits) / nullif(total, 0) + z * z / 4)
) / (total + z * z);
