create table results.complaint_costs (
    place_id varchar not null,
    aspect varchar not null,
    reviews integer not null,
    complaints integer not null,
    cost double not null,
    deviation double not null
);

-- `month` counts months since the year 0, and is the last of the period's `months`.
create table results.aspect_changes (
    place_id varchar not null,
    aspect varchar not null,
    month integer not null,
    months integer not null,
    back integer not null,
    against varchar not null,
    opinions integer not null,
    praises integer not null,
    opinions_before integer not null,
    praises_before integer not null,
    p_value double not null
);
