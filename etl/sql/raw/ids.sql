-- The warehouse's ids for the rows of `keys`, in their order. Two guests who said the same on one
-- day are the first and the second of their kind in any download that covers that day, unless
-- their marks say which is which.
with repeated as (
    select content from keys where content is not null group by content having count(*) > 1
),

counted as (
    select
        position,
        row_number() over (partition by batch_id, content, guest_mark order by position) as nth
    from keys
    semi join repeated using (content)
)

select
    keys.listing_id,
    left(md5(coalesce(
        keys.listing_id || chr(31) || keys.source_review_id,
        keys.content || '/' || coalesce(twins.twin, counted.nth, 1)
    )), 16) as warehouse_review_id
from keys
left join counted using (position)
left join raw.twins as twins
    on keys.content = twins.content
    and keys.guest_mark = twins.guest_mark
    and coalesce(counted.nth, 1) = twins.nth
order by keys.position
