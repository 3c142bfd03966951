-- Also has each side's criterion for what is on no topic.
create table results.place_topics (
    place_id varchar not null,
    topic_id varchar not null,
    membership float not null,
    strength float not null,
    contribution double not null
);

create table results.place_rankings (
    place_id varchar not null,
    kind varchar not null,
    rank integer not null,
    score double not null,
    best_rank integer not null,
    worst_rank integer not null,
    has_enough_reviews boolean not null,
    words_rank integer not null,
    words_score double not null,
    reviews integer not null,
    low_stars integer not null,
    high_stars integer not null,
    mean_rating double
);

create table results.review_tones (
    review_id varchar not null,
    tone float not null,
    lift float
);

create table results.paper_rankings (
    place_id varchar not null,
    kind varchar not null,
    rank integer not null,
    score double not null,
    praise double not null,
    complaints double not null
);
