-- name: TaskLockNext :one
-- Plain FOR UPDATE would also skip a task that an uncommitted row merely refers to.
select t.id from tasks t
where t.workspace_id = @workspace_id and t.queued and (sqlc.narg(authors)::uuid[] is null or t.author_id = any (sqlc.narg(authors)::uuid[]))
    and lease_has_lapsed(
        (select s.renewed_at from sessions s where s.workspace_id = t.workspace_id and s.id = t.owner_id), t.reserved_at, @lapsed_before::timestamptz)
order by t.priority, t.created_at, t.id
limit 1 for no key update of t skip locked;

-- name: TaskListReadyPaths :many
-- In the order that claims take them.
select t.id, t.priority, t.created_at, t.paths from tasks t
where t.workspace_id = @workspace_id and t.queued and (sqlc.narg(authors)::uuid[] is null or t.author_id = any (sqlc.narg(authors)::uuid[]))
    and lease_has_lapsed(
        (select s.renewed_at from sessions s where s.workspace_id = t.workspace_id and s.id = t.owner_id), t.reserved_at, @lapsed_before::timestamptz)
    and (t.priority, t.created_at, t.id) > (@after_priority::int, @after_created_at::timestamptz, @after_id::bigint)
order by t.priority, t.created_at, t.id limit @max_rows::int;

-- name: TaskListHeldPaths :many
select t.id, t.paths, s.alias
from tasks t join sessions s on s.workspace_id = t.workspace_id and s.id = t.owner_id
where t.workspace_id = @workspace_id and t.status = 'in_progress' and t.owner_id is not null and t.paths <> '{}'
    and not lease_has_lapsed(s.renewed_at, t.reserved_at, @lapsed_before::timestamptz)
order by t.id;

-- name: TaskListPaths :many
select t.id, t.paths, ''::text as alias from tasks t where t.workspace_id = @workspace_id and t.id = any (@ids::bigint[]) and t.queued;

-- name: TaskListPathsBeside :many
-- The paths of the other tasks that have been worked on since a moment.
select distinct unnest(t.paths)::text as path from tasks t
where t.workspace_id = @workspace_id and t.id <> @id and t.attempt > 0
    and (t.status in ('in_progress', 'waiting', 'in_review') or (t.status in ('done', 'failed') and t.status_changed_at >= @since))
limit @max_rows::int;

-- name: SessionOwnTask :one
-- The task that a session holds, or else the first that is kept for it.
select own.id, own.status from (
    select h.id, h.status, 0 as place from tasks h
    where h.workspace_id = @workspace_id and h.owner_id = @session_id::uuid and h.status = 'in_progress'
    union all
    select r.id, r.status, 1 + r.priority from tasks r
    where r.workspace_id = @workspace_id and r.reserved_for = @session_id::uuid
        and (r.queued or (r.status = 'in_review' and @with_reviews::bool and not doubts_hold(task_doubts(r.workspace_id, r.id, r.criteria))))
) own order by own.place, own.id limit 1;

-- name: TaskFindReview :one
select t.id from tasks t
where t.workspace_id = @workspace_id and t.status = 'in_review' and (sqlc.narg(authors)::uuid[] is null or t.author_id = any (sqlc.narg(authors)::uuid[]))
    and lease_has_lapsed(null, t.reserved_at, @lapsed_before::timestamptz)
    and not doubts_hold(task_doubts(t.workspace_id, t.id, t.criteria))
    and t.id <> all (@but::bigint[]) and not session_worked_on(t.workspace_id, @session_id::uuid, t.id, '')
order by t.priority, t.status_changed_at, t.id limit 1;

-- name: SessionWorkedOn :one
select session_worked_on(@workspace_id, @session_id, @task_id, @conversation)::bool;

-- name: TaskCountInReview :one
select count(*) from tasks where workspace_id = @workspace_id and status = 'in_review';

-- name: TaskReserve :exec
update tasks set reserved_for = @session_id::uuid, reserved_at = @now::timestamptz where workspace_id = @workspace_id and id = @id;

-- name: TaskKeepFromNow :exec
update tasks set reserved_at = @now::timestamptz where workspace_id = @workspace_id and id = @id;
