-- name: TaskSourceList :many
-- Locks the tasks too, so that no claim can land between finding one untouched and updating it.
select s.external_id, s.task_id, s.digest, s.source_updated_at, s.task_revision, t.revision, t.priority, t.title, t.created_at
from task_sources s join tasks t on t.workspace_id = s.workspace_id and t.id = s.task_id
where s.workspace_id = @workspace_id and s.format = @format
order by t.id for no key update of t;

-- name: TaskSourceAdd :copyfrom
insert into task_sources (workspace_id, format, external_id, task_id, digest, source_updated_at, task_revision)
values ($1, $2, $3, $4, $5, $6, $7);

-- name: TaskSourceRedate :exec
update task_sources s set source_updated_at = newer.date
from (select unnest(@external_ids::text[]) as external_id, unnest(@dates::timestamptz[]) as date) newer
where s.workspace_id = @workspace_id and s.format = @format and s.external_id = newer.external_id;

-- name: TaskSetExternalIDs :exec
update tasks t set external_id = given.external_id
from (select unnest(@ids::bigint[]) as id, unnest(@external_ids::text[]) as external_id) given
where t.workspace_id = @workspace_id and t.id = given.id;

-- name: TaskSourceRename :exec
-- Gives sources their tasks' external ids. Those may pass from one task to another, so counting first has every row deleted before any is added.
with removed as (
    delete from task_sources s where s.workspace_id = @workspace_id and s.format = @format and s.task_id = any (@ids::bigint[]) returning s.*
)
insert into task_sources (workspace_id, format, external_id, task_id, digest, source_updated_at, task_revision)
select r.workspace_id, r.format, t.external_id, r.task_id, r.digest, r.source_updated_at, r.task_revision
from removed r join tasks t on t.workspace_id = r.workspace_id and t.id = r.task_id
where (select count(*) from removed) > 0;

-- name: TaskSourceRemove :exec
delete from task_sources
where workspace_id = @workspace_id and format = @format and external_id = any (@external_ids::text[]);

-- name: PlansDiscard :exec
-- Plans that this connection made while the tables were small would scan them once for each imported row.
discard plans;

-- name: TaskAnalyze :exec
analyze (skip_locked) tasks, dependencies, task_sources;

-- name: TaskListParents :many
select id, coalesce(parent_id, 0)::bigint as parent_id from tasks where workspace_id = @workspace_id order by id;

-- name: TaskListIDs :many
select id from tasks where workspace_id = @workspace_id and id > @after order by id limit @max_rows::int;

-- name: WorkspaceHasWork :one
select (exists (select from tasks x where x.workspace_id = @workspace_id)
    or exists (select from revisions x where x.workspace_id = @workspace_id)
    or exists (select from milestones x where x.workspace_id = @workspace_id)
    or exists (select from decisions x where x.workspace_id = @workspace_id)
    or exists (select from memories x where x.workspace_id = @workspace_id)
    or exists (select from channels x where x.workspace_id = @workspace_id)
    or exists (select from pipeline_runs x where x.workspace_id = @workspace_id))::bool;
