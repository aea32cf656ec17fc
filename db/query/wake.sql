-- name: WakeCreate :one
insert into wakes (workspace_id, id, session_id, is_launch, dispatch_ids, depth, wakers, after_seq, streak, started_at)
values (@workspace_id, @id, @session_id, @is_launch, @dispatch_ids, @depth, @wakers,
    (select coalesce(max(e.seq), 0) from events e where e.workspace_id = @workspace_id), @streak, @now)
returning *;

-- name: WakeGet :one
select * from wakes where workspace_id = @workspace_id and id = @id;

-- name: WakeGetRunning :one
select * from wakes where workspace_id = @workspace_id and session_id = @session_id and ended_at is null;

-- name: WakeGetAround :one
-- The wake that a session is running in: its own, or that of the conversation whose subagent it is.
select w.* from wakes w
join sessions woken on woken.workspace_id = w.workspace_id and woken.id = w.session_id
join sessions s on s.workspace_id = w.workspace_id and s.id = @session_id
where w.workspace_id = @workspace_id and w.ended_at is null
    and (woken.id = s.id or s.registered_from = woken.host || ':' || woken.host_session_id)
order by w.depth desc limit 1;

-- name: WakeGetOfTask :one
-- The wake in which a task was made, by its session or a subagent of that.
select w.* from tasks t
join sessions s on s.workspace_id = t.workspace_id and s.id = t.author_session_id
join sessions woken on woken.workspace_id = s.workspace_id and woken.user_id = s.user_id
    and (woken.id = s.id or s.registered_from = woken.host || ':' || woken.host_session_id)
join wakes w on w.workspace_id = woken.workspace_id and w.session_id = woken.id
where t.workspace_id = @workspace_id and t.id = @task_id and t.created_at between w.started_at and coalesce(w.ended_at, 'infinity')
order by w.depth desc limit 1;

-- name: WakeCarry :exec
update wakes set dispatch_ids = dispatch_ids || @dispatch_ids::uuid[], depth = greatest(depth, @depth::int)
where workspace_id = @workspace_id and id = @id;

-- name: WakeAskToStop :one
update wakes set stopped_by = @stopped_by, stopped_at = @now::timestamptz where workspace_id = @workspace_id and id = @id returning *;

-- name: WakeEnd :one
update wakes set outcome = @outcome::text, reason = @reason, streak = @streak, ended_at = @now::timestamptz
where workspace_id = @workspace_id and id = @id returning *;

-- name: WakeSetReported :exec
update wakes set reported = true, conversation = @conversation, totals = @totals where workspace_id = @workspace_id and id = @id;

-- name: WakeGetTotals :one
select totals from wakes
where workspace_id = @workspace_id and session_id = @session_id and conversation = @conversation and totals is not null
order by started_at desc limit 1;

-- name: WakeListLatest :many
select w.* from unnest(@ids::uuid[]) as given (id)
join wakes w on w.workspace_id = @workspace_id and w.id = (
    select l.id from wakes l where l.workspace_id = @workspace_id and l.session_id = given.id order by l.started_at desc limit 1);

-- name: WakeListOfSession :many
select * from wakes where workspace_id = @workspace_id and session_id = @session_id order by started_at desc limit @max_rows::int;

-- name: WakeListOnMachine :many
select w.* from wakes w join sessions s on s.workspace_id = w.workspace_id and s.id = w.session_id
where w.workspace_id = @workspace_id and w.ended_at is null and s.user_id = @user_id and s.machine = @machine order by w.id;

-- name: WakeListSince :many
select * from wakes
where workspace_id = @workspace_id and session_id = any (@ids::uuid[]) and started_at >= @since order by started_at desc limit @max_rows::int;

-- name: WakeCountSince :many
-- Those for which no host was started cost nothing.
select session_id, count(*) as wakes from wakes
where workspace_id = @workspace_id and started_at > @since and outcome is distinct from 'refused' group by session_id;

-- name: WakeChangedAnything :one
-- Whether the session did anything that lasts. A claim that it gave back again does not count.
select exists (
    select from (
        select e.type, e.at from events e
        where e.workspace_id = @workspace_id and event_session(e.actor, e.data) = sqlc.arg(session_id)::uuid::text and e.seq > @after_seq
        union all
        select o.type, o.at from outbox o where o.workspace_id = @workspace_id and event_session(o.actor, o.data) = sqlc.arg(session_id)::uuid::text
    ) own
    where own.at >= @since::timestamptz and split_part(own.type, '.', 1) not in ('session', 'dispatch', 'wake')
        and own.type not in ('task.resumed', 'task.released')
        and (own.type <> 'task.claimed' or exists (
            select from tasks t where t.workspace_id = @workspace_id and t.owner_id = sqlc.arg(session_id)::uuid and t.status = 'in_progress')));

-- name: WakeExistsOpen :one
select exists (select from wakes where workspace_id = @workspace_id and ended_at is null);
