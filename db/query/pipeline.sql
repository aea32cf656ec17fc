-- name: PipelineRunCreate :exec
insert into pipeline_runs (workspace_id, id, pipeline, goal, task_id, session_id, status, created_at, touched_at)
values (@workspace_id, @id, @pipeline, @goal, @task_id, @session_id, 'running', @now, @now);

-- name: PipelineRunLock :exec
select from pipeline_runs where workspace_id = @workspace_id and id = @id for no key update;

-- name: PipelineRunGet :one
select * from pipeline_run_heads where workspace_id = @workspace_id and id = @id;

-- name: PipelineRunGetDiff :one
select diff from pipeline_runs where workspace_id = @workspace_id and id = @id;

-- name: PipelineRunListNewest :many
select * from pipeline_run_heads where workspace_id = @workspace_id and id < @before::bigint order by id desc limit @max_rows::int;

-- name: PipelineRunListProposed :many
select * from pipeline_run_heads where workspace_id = @workspace_id and status = 'proposed' order by id desc limit @max_rows::int;

-- name: PipelineRunUpdate :exec
update pipeline_runs set status = @status, failure = @failure, turn = @turn, touched_at = @now where workspace_id = @workspace_id and id = @id;

-- name: PipelineRunPropose :exec
update pipeline_runs set status = 'proposed', patch = @patch, diff = @diff, risk = @risk, touched_at = @now
where workspace_id = @workspace_id and id = @id;

-- name: PipelineStepList :many
select step from pipeline_steps where workspace_id = @workspace_id and run_id = @run_id order by position;

-- name: PipelineStepSave :exec
insert into pipeline_steps (workspace_id, run_id, key, position, step) values (@workspace_id, @run_id, @key, @position, @step)
on conflict (workspace_id, run_id, key) do update set step = excluded.step;
