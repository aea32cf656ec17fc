-- name: TaskCreate :exec
insert into tasks (
    workspace_id, id, title, body, status, priority, criteria, paths, labels, created_at, updated_at, status_changed_at
) values (@workspace_id, @id, @title, @body, 'open', @priority, @criteria, @paths, @labels, @now, @now, @now);

-- name: TaskGet :one
select sqlc.embed(s), t.body, t.criteria, t.paths
from task_summaries s join tasks t on t.workspace_id = s.workspace_id and t.id = s.id
where s.workspace_id = @workspace_id and s.id = @id;

-- name: TaskListExisting :many
select id from tasks where workspace_id = @workspace_id and id = any (@ids::bigint[]);

-- name: TaskFindByExternalID :many
select id from tasks where workspace_id = @workspace_id and external_id = @external_id::text order by id limit 2;

-- name: TaskLock :exec
select from tasks where workspace_id = @workspace_id and id = @id for no key update;

-- name: TaskLockNext :one
-- Plain FOR UPDATE would also skip a task that an uncommitted row merely refers to.
select t.id from tasks t
where t.workspace_id = @workspace_id and t.queued
    and (t.owner_id is null or @lapsed_before::timestamptz >=
        (select s.renewed_at from sessions s where s.workspace_id = t.workspace_id and s.id = t.owner_id))
order by t.priority, t.created_at, t.id
limit 1 for no key update of t skip locked;

-- name: TaskEdit :exec
update tasks set
    title = @title, body = @body, priority = @priority, criteria = @criteria, paths = @paths, labels = @labels,
    revision = revision + 1, updated_at = @now
where workspace_id = @workspace_id and id = @id;

-- name: TaskStartAttempt :exec
with claimed as (
    update tasks set
        status = 'in_progress', owner_id = @session_id::uuid, attempt = attempt + 1, known_text = null,
        revision = revision + 1, updated_at = @now, status_changed_at = @now
    where tasks.workspace_id = @workspace_id and tasks.id = @id
    returning tasks.workspace_id, tasks.id, tasks.attempt, tasks.owner_id, tasks.updated_at
)
insert into attempts (workspace_id, task_id, number, session_id, started_at) select * from claimed;

-- name: TaskSetStatus :exec
update tasks set
    status = @status, owner_id = null, known_text = null, revision = revision + 1, updated_at = @now, status_changed_at = @now
where workspace_id = @workspace_id and id = @id;

-- name: AttemptEnd :exec
update attempts set
    ended_at = @now::timestamptz, outcome = @outcome::text, message = @message,
    unblocked = coalesce(@unblocked::bigint[], '{}')
where workspace_id = @workspace_id and task_id = @task_id and ended_at is null;

-- name: AttemptGetLatestOfSession :one
select * from attempts
where workspace_id = @workspace_id and task_id = @task_id and session_id = @session_id
order by number desc limit 1;

-- name: AttemptLatestTask :one
-- The running attempt comes first, whatever the clock has done.
select task_id from attempts
where workspace_id = @workspace_id and session_id = @session_id
order by ended_at desc nulls first limit 1;

-- name: AttemptListNewest :many
select sqlc.embed(a), s.alias
from attempts a join sessions s on s.workspace_id = a.workspace_id and s.id = a.session_id
where a.workspace_id = @workspace_id and a.task_id = @task_id
order by a.number desc limit @max_rows::int;
