create table results.cleaned_reviews (
    review_id varchar not null,
    revision bigint not null,
    kind varchar not null,
    language varchar not null,
    terms varchar not null
);
