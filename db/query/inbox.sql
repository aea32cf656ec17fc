-- name: InboxListTasks :many
-- The tasks that wait on a person. Where agents review, a review is left to them for one lease, unless a doubt holds it.
select t.id, t.title, t.attempt, t.revision, t.owner_id, t.status_changed_at, (t.known_text is not null)::bool as flagged, own.kind::text as kind, own.blocker_id::bigint as blocker_id,
    case when own.kind = 'review' then task_doubts(t.workspace_id, t.id, t.criteria) end::jsonb as doubts
from (
    (select r.id, 'review' as kind, 0::bigint as blocker_id from tasks r
     where r.workspace_id = @workspace_id and r.status = 'in_review'
        and (not @agents_review::bool or r.known_text is not null or lease_has_lapsed(r.status_changed_at, r.reserved_at, @lapsed_before::timestamptz)
            or doubts_hold(task_doubts(r.workspace_id, r.id, r.criteria)))
     order by r.status_changed_at limit @max_rows::int)
    union all
    (select f.id, 'design_changed', 0 from tasks f
     where f.workspace_id = @workspace_id and f.known_text is not null and f.status = 'done' order by f.id limit @max_rows::int)
    union all
    -- A question about its attempts stands for it, and so does a no to that.
    (select f.id, 'failed_task', 0 from tasks f
     where f.workspace_id = @workspace_id and f.status = 'failed' and not exists (
        select from decisions d where d.workspace_id = f.workspace_id and d.task_id = f.id and d.kind = 'attempts'
            and d.created_at >= f.status_changed_at and (d.status = 'open' or not d.allowed))
     order by f.status_changed_at limit @max_rows::int)
    union all
    (select w.id, 'stranded_task', (
        select min(d.depends_on_id) from dependencies d where d.workspace_id = w.workspace_id and d.task_id = w.id
            and (select b.status from tasks b where b.workspace_id = d.workspace_id and b.id = d.depends_on_id) = 'cancelled')
     from tasks w where w.workspace_id = @workspace_id and w.stranded and w.status = 'open' order by w.id limit @max_rows::int)
) own
join tasks t on t.workspace_id = @workspace_id and t.id = own.id;

-- name: InboxListBroken :many
-- Each comes with its latest repair that was not cancelled, or 0.
select b.id, b.since, coalesce(repair.id, 0)::bigint as repair_id, coalesce(repair.status = 'done', false)::bool as is_repaired
from broken_tasks b
left join lateral (
    select r.id, r.status from tasks r
    where r.workspace_id = b.workspace_id and r.mends_id = b.id and r.status <> 'cancelled' and (r.status <> 'done' or r.status_changed_at > b.since)
    order by r.id desc limit 1
) repair on true
where b.workspace_id = @workspace_id order by b.id limit @max_rows::int;

-- name: InboxListMentions :many
-- What is addressed to a participant and stands as it is now, that they have neither read nor answered.
with addressed as (
    select e.* from entries e where e.workspace_id = @workspace_id and e.mentions <> '{}' and e.mentions @> array[sqlc.arg(reader_id)::uuid]
    union
    select e.* from subscriptions own
    join channels c on c.workspace_id = own.workspace_id and c.id = own.channel_id and c.owner_id = own.participant_id
    join entries e on e.workspace_id = c.workspace_id and e.channel_id = c.id and e.seq > own.read_seq
    where own.workspace_id = @workspace_id and own.participant_id = sqlc.arg(reader_id)::uuid
)
select e.channel_id, c.handle, c.subject, e.seq, (case when e.is_message then e.seq else e.parent end)::bigint as message_seq,
    left(e.body, 4000)::text as body, e.recorded_at, p.name as author
from addressed e
join subscriptions u on u.workspace_id = e.workspace_id and u.participant_id = sqlc.arg(reader_id)::uuid and u.channel_id = e.channel_id
join channels c on c.workspace_id = e.workspace_id and c.id = e.channel_id
join participants p on p.workspace_id = e.workspace_id and p.id = e.author_id
left join entry_marks m on m.workspace_id = e.workspace_id and m.channel_id = e.channel_id and m.seq = case when e.is_message then e.seq else e.parent end
where e.seq > u.read_seq and not u.has_left and not e.erased and e.author_id <> u.participant_id
    and (e.is_message and e.type <> 'sinaris.state' or e.type = 'sinaris.entry.edited')
    and not coalesce(m.retracted, false) and m.edit_seq is not distinct from case when not e.is_message then e.seq end
    and not exists (
        select from entries r where r.workspace_id = e.workspace_id and r.channel_id = e.channel_id and r.root = coalesce(e.root, e.seq)
            and r.seq > e.seq and r.is_message and r.author_id = u.participant_id)
order by e.recorded_at limit @max_rows::int;

-- name: InboxListStates :many
select s.channel_id, c.handle, c.subject, s.key, s.kind, s.seq, e.recorded_at, p.name as author
from channel_states s
join channels c on c.workspace_id = s.workspace_id and c.id = s.channel_id
join entries e on e.workspace_id = s.workspace_id and e.channel_id = s.channel_id and e.seq = s.seq
join participants p on p.workspace_id = e.workspace_id and p.id = e.author_id
where s.workspace_id = @workspace_id and s.is_open and s.waits_on = @reader_id::uuid
order by e.recorded_at limit @max_rows::int;

-- name: InboxWeigh :many
select t.id, t.title, task_holds_up(t.workspace_id, t.id, @most::int)::bigint as holds_up,
    coalesce((select a.message from attempts a where a.workspace_id = t.workspace_id and a.task_id = t.id and a.number = t.attempt), '')::text as message
from tasks t where t.workspace_id = @workspace_id and t.id = any (@ids::bigint[]);
