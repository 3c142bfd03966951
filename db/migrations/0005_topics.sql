-- Every topic that was ever fitted, so that a later fit can give it the same id, and the name that
-- a user gave it. `signature` is a JSON object of its commonest terms and their chances.
create table own.topics (
    topic_id varchar not null,
    kind varchar not null,
    language varchar not null,
    side varchar not null,
    signature varchar not null,
    is_current boolean not null,
    name varchar
);
