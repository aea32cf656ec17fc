-- name: TaskInsert :copyfrom
insert into tasks (
    workspace_id, id, title, body, priority, criteria, paths, labels,
    status, phase_id, key, external_id, mends_id, author_id, author_session_id, created_at, updated_at, status_changed_at, drafters
) values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19);

-- name: TaskGet :one
select sqlc.embed(s), t.body, t.criteria, t.paths, t.author_id
from task_summaries s join tasks t on t.workspace_id = s.workspace_id and t.id = s.id
where s.workspace_id = @workspace_id and s.id = @id;

-- name: TaskListWhole :many
-- Its columns are those of TaskGet.
select sqlc.embed(s), t.body, t.criteria, t.paths, t.author_id
from task_summaries s join tasks t on t.workspace_id = s.workspace_id and t.id = s.id
where s.workspace_id = @workspace_id and s.id = any (@ids::bigint[]) order by s.id;

-- name: TaskListExisting :many
select id from tasks where workspace_id = @workspace_id and id = any (@ids::bigint[]);

-- name: TaskFindByExternalID :many
-- In any case, unless some have it exactly.
with alike as materialized (
    select t.id, t.external_id = @external_id::text as is_exact from tasks t
    where t.workspace_id = @workspace_id and t.external_id is not null and lower(t.external_id) = lower(@external_id::text))
select alike.id from alike where alike.is_exact or not exists (select from alike other where other.is_exact) order by alike.id limit 2;

-- name: TaskLock :exec
select from tasks where workspace_id = @workspace_id and id = @id for no key update;

-- name: TaskRewrite :exec
-- A change of status ends a reservation.
update tasks set
    title = @title, body = @body, priority = @priority, criteria = @criteria, paths = @paths, labels = @labels, drafters = sqlc.narg(drafters),
    status_changed_at = case when status = @status then status_changed_at else @status_changed_at end,
    reserved_for = case when status = @status then reserved_for end, reserved_at = case when status = @status then reserved_at end,
    status = @status, revision = revision + 1, updated_at = @now
where workspace_id = @workspace_id and id = @id;

-- name: TaskListDrafters :many
select id, drafters from tasks where workspace_id = @workspace_id and id = any (@ids::bigint[]) and drafters is not null;

-- name: TaskClearDrafters :exec
update tasks set drafters = null where workspace_id = @workspace_id and id = any (@ids::bigint[]) and drafters is not null;

-- name: TaskSetStatus :exec
-- A task that is to wait or be reviewed keeps its owner and its flag.
update tasks set
    status = @status, reserved_for = sqlc.narg(reserved_for), reserved_at = sqlc.narg(reserved_at),
    owner_id = case when @status in ('waiting', 'in_review') then owner_id end,
    known_text = case when @status in ('waiting', 'in_review') then known_text end,
    revision = revision + 1, updated_at = @now, status_changed_at = @now
where workspace_id = @workspace_id and id = @id;

-- name: TaskFindRepair :one
select id from tasks where workspace_id = @workspace_id and mends_id = @mends_id::bigint and status not in ('done', 'cancelled') limit 1;
