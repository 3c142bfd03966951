-- The guests first seen in `keys`, numbered after those who were already known to say the same.
-- Marks of different kinds cannot be compared, so each kind is numbered by itself.
with marked as (
    select
        content,
        guest_mark,
        position,
        row_number() over (partition by batch_id, content, guest_mark order by position) as nth
    from keys
    where content is not null and guest_mark is not null
),

unknown as (
    select content, guest_mark, nth, guest_mark[1] as kind, min(position) as position
    from marked
    anti join raw.twins using (content, guest_mark, nth)
    group by all
),

known as (
    select content, guest_mark[1] as kind, max(twin) as twins
    from raw.twins
    semi join unknown using (content)
    group by all
)

select
    content,
    guest_mark,
    nth,
    coalesce(twins, 0) + row_number() over (partition by content, kind order by position) as twin
from unknown
left join known using (content, kind)
