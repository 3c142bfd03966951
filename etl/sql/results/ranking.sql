-- One row per place. Its lists follow its kind's in `criteria`. Every analysis rewrites them all, and
-- a row per place and topic would take ten times as long.
create table results.place_criteria (
    place_id varchar not null,
    kind varchar not null,
    memberships float[] not null,
    strengths float[] not null,
    contributions double[] not null
);

-- A kind's topics, then each side's criterion for what is on no topic.
create table results.criteria (
    kind varchar not null,
    topic_ids varchar[] not null
);

create view results.place_topics as
select
    place_id,
    unnest(topic_ids) as topic_id,
    unnest(memberships) as membership,
    unnest(strengths) as strength,
    unnest(contributions) as contribution
from results.place_criteria
join results.criteria using (kind);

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

-- Every review, with the facts that the ranking needs, so that it joins nothing large.
create table results.review_tones (
    review_id varchar not null,
    place_id varchar not null,
    kind varchar not null,
    language varchar not null,
    review_date date,
    rating_of_5 double,
    has_halves boolean not null,
    tone float,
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
