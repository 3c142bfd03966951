create table results.helpfulness_scores (
    review_id varchar not null,
    score double not null,
    reason varchar not null,
    model varchar not null
);
