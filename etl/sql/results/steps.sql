-- Methods edition 1. Raising it makes every workspace analyse its reviews anew.

-- How far each analysis has come, and what it had to say.
create table results.steps (
    step varchar not null,
    revision bigint not null,
    notes varchar[] not null
);

-- Fitted models, each a set of named plain arrays in NumPy's .npz format.
create table results.models (
    step varchar not null,
    name varchar not null,
    arrays blob using compression uncompressed not null
);
