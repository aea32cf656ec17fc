-- name: OutboxAdd :exec
-- A task id of 0 and an empty subject stand for none.
insert into outbox (workspace_id, actor, at, type, task_id, subject, summary, data)
select @workspace_id, @actor, @now,
    unnest(@types::text[]), nullif(unnest(@task_ids::bigint[]), 0), nullif(unnest(@subjects::text[]), ''),
    unnest(@summaries::text[]), unnest(@data::jsonb[]);

-- name: OutboxLastID :one
select coalesce(max(id), 0)::bigint from outbox;

-- name: OutboxSequence :one
-- Moves the oldest events into the log, and tells listeners which workspaces moved. The caller holds LockSequencer.
-- The events of a workspace that is being deleted wait, to see if it is. So do those of one that is having its history imported.
with going as materialized (
    select a.id from workspaces a where case when a.is_archived and exists (select from outbox x where x.workspace_id = a.id)
        then not exists (select from workspaces l where l.id = a.id for key share skip locked) end and a.is_archived
), batch as (
    delete from outbox
    where outbox.id = any (array(
        select o.id from outbox o
        -- Of "<> all", the planner would expect no row where there are few workspaces, and sort the whole outbox for each batch.
        where o.workspace_id not in (select g.id from going g) and pg_try_advisory_xact_lock_shared(10, hashtext(o.workspace_id::text))
        order by o.id limit @max_rows::int))
    returning *
), heads as materialized (
    select w.workspace_id, coalesce((select max(e.seq) from events e where e.workspace_id = w.workspace_id), 0) as seq,
        pg_notify('sinaris_feed', w.workspace_id::text)
    -- The events of a workspace that has been deleted are dropped.
    from (select distinct b.workspace_id from batch b) w
    where exists (select from workspaces s where s.id = w.workspace_id)
), logged as (
    insert into events (workspace_id, seq, type, task_id, subject, actor, summary, data, at)
    select b.workspace_id, h.seq + row_number() over (partition by b.workspace_id order by b.id),
        b.type, b.task_id, b.subject, b.actor, b.summary, b.data, b.at
    from batch b join heads h on h.workspace_id = b.workspace_id
)
select count(*) as moved, coalesce(max(batch.id), 0)::bigint as last_id from batch;

-- name: EventHead :one
select coalesce(max(seq), 0)::bigint from events where workspace_id = @workspace_id;

-- name: EventListAfter :many
select sqlc.embed(e), t.title as task_title, coalesce(subject_title(e.workspace_id, e.subject), '')::text as subject_title
from events e left join tasks t on t.workspace_id = e.workspace_id and t.id = e.task_id
where e.workspace_id = @workspace_id and e.seq > @after
    and (sqlc.narg(task_id)::bigint is null or e.task_id = sqlc.narg(task_id))
    and (sqlc.narg(session)::text is null or event_session(e.actor, e.data) = sqlc.narg(session))
    and (sqlc.narg(kind)::text is null or split_part(e.type, '.', 1) = sqlc.narg(kind))
order by e.seq limit @max_rows::int;

-- name: EventListBefore :many
select sqlc.embed(e), t.title as task_title, coalesce(subject_title(e.workspace_id, e.subject), '')::text as subject_title
from events e left join tasks t on t.workspace_id = e.workspace_id and t.id = e.task_id
where e.workspace_id = @workspace_id and e.seq < @before
    and (sqlc.narg(task_id)::bigint is null or e.task_id = sqlc.narg(task_id))
    and (sqlc.narg(session)::text is null or event_session(e.actor, e.data) = sqlc.narg(session))
    and (sqlc.narg(kind)::text is null or split_part(e.type, '.', 1) = sqlc.narg(kind))
order by e.seq desc limit @max_rows::int;

-- name: FeedNudge :exec
select pg_notify('sinaris_feed', sqlc.arg(workspace_id)::uuid::text);
