create table results.review_sentiment (
    review_id varchar not null,
    language varchar,
    score double not null,
    polarity varchar not null,
    liked_score double,
    disliked_score double
);

create table results.aspect_mentions (
    review_id varchar not null,
    aspect varchar not null,
    score double not null,
    polarity varchar not null,
    quote varchar not null
);

-- With the facts of its review that summaries need, since joining them takes longer than the rest.
create table results.aspect_opinions (
    review_id varchar not null,
    place_id varchar not null,
    review_date date,
    rating_of_5 double,
    -- True in one row of each review.
    is_first boolean not null,
    aspect varchar not null,
    score double not null,
    polarity varchar not null
);

-- A bound of the Wilson interval of a share: z is -1.96 for the lower and 1.96 for the upper.
create macro results.share_bound(hits, total, z) as (
    hits + z * z / 2 + z * sqrt(hits * (total - hits) / nullif(total, 0) + z * z / 4)
) / (total + z * z);

-- Sums up a group's opinions of an aspect.
create macro results.opinion_summary(score, polarity) as {
    mentions: count(*),
    praises: count(*) filter (polarity = 'positive'),
    complaints: count(*) filter (polarity = 'negative'),
    positive_share: avg((polarity = 'positive')::integer) filter (polarity <> 'neutral'),
    positive_share_low: results.share_bound(
        count(*) filter (polarity = 'positive'), count(*) filter (polarity <> 'neutral'), -1.96
    ),
    positive_share_high: results.share_bound(
        count(*) filter (polarity = 'positive'), count(*) filter (polarity <> 'neutral'), 1.96
    ),
    mean_score: avg(score),
    mean_score_margin: 1.96 * stddev_samp(score) / sqrt(count(*))
};

create table results.term_weights (
    language varchar not null,
    term varchar not null,
    weight double not null
);
