-- name: TaskStartAttempt :exec
-- A task that comes back to its session is reserved from now, and keeps its flag.
with claimed as (
    update tasks set
        status = 'in_progress', owner_id = @session_id::uuid, attempt = attempt + 1, reserved_for = null,
        reserved_at = case when @comes_back::bool then @now::timestamptz end, known_text = case when @comes_back::bool then known_text end,
        revision = revision + 1, updated_at = @now, status_changed_at = @now
    where tasks.workspace_id = @workspace_id and tasks.id = @id
    returning tasks.attempt
)
insert into attempts (workspace_id, task_id, number, session_id, started_at, guide_revision, proposal_revision, design_revision)
select r.workspace_id, r.id, claimed.attempt, @session_id::uuid, @now, r.guide_revision, r.proposal_revision, r.design_revision
from claimed, task_revisions r where r.workspace_id = @workspace_id and r.id = @id;

-- name: AttemptEnd :exec
update attempts set
    ended_at = @now::timestamptz, outcome = @outcome::text, message = @message,
    change = coalesce(change || sqlc.narg(change)::jsonb, sqlc.narg(change)::jsonb, change),
    unblocked = coalesce(@unblocked::bigint[], '{}')
where workspace_id = @workspace_id and task_id = @task_id and ended_at is null;

-- name: AttemptAnnotate :exec
-- Sets whichever of the three are given.
update attempts set
    checkpoint = coalesce(sqlc.narg(checkpoint), checkpoint), review = coalesce(sqlc.narg(review), review),
    change = coalesce(change || sqlc.narg(change)::jsonb, sqlc.narg(change)::jsonb, change)
where workspace_id = @workspace_id and task_id = @task_id and number = @number;

-- name: AttemptGetLatestOfSession :one
select * from attempts
where workspace_id = @workspace_id and task_id = @task_id and session_id = @session_id
order by number desc limit 1;

-- name: AttemptFirstStart :one
select started_at from attempts where workspace_id = @workspace_id and task_id = @task_id and number = 1;

-- name: AttemptLatestTask :one
select task_id from attempts
where workspace_id = @workspace_id and session_id = @session_id
order by ended_at desc limit 1;

-- name: AttemptListNewest :many
select sqlc.embed(a), s.alias
from attempts a join sessions s on s.workspace_id = a.workspace_id and s.id = a.session_id
where a.workspace_id = @workspace_id and a.task_id = @task_id
order by a.number desc limit @max_rows::int;

-- name: AttemptCountFailed :one
-- Since a person was last asked about them.
select count(*) from attempts a
where a.workspace_id = @workspace_id and a.task_id = @task_id and a.outcome = 'failed' and a.ended_at > coalesce((
    select max(d.created_at) from decisions d where d.workspace_id = @workspace_id and d.task_id = @task_id and d.kind = 'attempts'), '-infinity');

-- name: AttemptDiffAdd :exec
insert into attempt_diffs (workspace_id, task_id, attempt, diff) values (@workspace_id, @task_id, @attempt, @diff)
on conflict (workspace_id, task_id, attempt) do update set diff = excluded.diff;

-- name: AttemptSetChange :exec
update attempts set change = @change where workspace_id = @workspace_id and task_id = @task_id and number = @number;

-- name: AttemptGetLatestChange :one
select a.number, a.change, coalesce(d.diff, '')::text as diff
from attempts a left join attempt_diffs d on d.workspace_id = a.workspace_id and d.task_id = a.task_id and d.attempt = a.number
where a.workspace_id = @workspace_id and a.task_id = @task_id and a.change is not null
order by a.number desc limit 1;

-- name: TaskGetRevisions :one
select * from task_revisions where workspace_id = @workspace_id and id = @id;
