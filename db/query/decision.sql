-- name: DecisionCreate :one
insert into decisions (
    workspace_id, id, kind, status, question, options, recommendation, stage, task_id, phase_id, proposal_id, journey_id,
    asked_by, asker_id, act, dispute, created_at
) values (
    @workspace_id, @id, @kind, 'open', @question, @options, @recommendation, @stage, @task_id, @phase_id, @proposal_id, @journey_id,
    @asked_by, @asker_id, @act, @dispute, @now
) returning *;

-- name: DecisionAnswer :one
update decisions set status = 'answered', answer = @answer, allowed = @allowed, answered_by = @answered_by, relayed = @relayed, answered_at = @now::timestamptz,
    dispute = @dispute
where workspace_id = @workspace_id and id = @id and status = 'open'
returning *;

-- name: DecisionWithdraw :many
-- Of some tasks: those that hold them up, or all. Of a phase or a journey: the requests for consent to change it.
update decisions set status = 'withdrawn', act = null
where workspace_id = @workspace_id and status = 'open' and (
    (task_id = any (@task_ids::bigint[]) and (kind <> 'consent' or @with_consent::bool))
    or (task_id is null and phase_id = @phase_id::bigint) or journey_id = @journey_id::bigint)
returning *;

-- name: DecisionGet :one
select * from decisions where workspace_id = @workspace_id and id = @id;

-- name: DecisionGetHolding :one
select * from decisions where workspace_id = @workspace_id and task_id = @task_id::bigint and status = 'open' and kind <> 'consent';

-- name: DecisionLockOfAct :one
select * from decisions where workspace_id = @workspace_id and act = @act::text for no key update;

-- name: DecisionSpend :exec
update decisions set act = null where workspace_id = @workspace_id and id = @id;

-- name: DecisionListNewest :many
select * from decisions
where workspace_id = @workspace_id and id < @before
    and (@status::text = '' or status = @status)
    and (@search::text = '' or strpos(lower(question || ' ' || answer), lower(@search)) > 0)
order by id desc limit @max_rows::int;

-- name: DecisionListOfTask :many
select * from decisions where workspace_id = @workspace_id and task_id = @task_id::bigint order by id desc limit @max_rows::int;

-- name: DecisionListOpen :many
select * from decisions where workspace_id = @workspace_id and status = 'open' order by id limit @max_rows::int;

-- name: DecisionListApplying :many
-- The task's own first, then those of the related tasks, of its phase, and of the whole project.
select d.* from decisions d
where d.workspace_id = @workspace_id and d.status = 'answered' and d.kind <> 'consent'
    and (d.task_id = any (@task_id::bigint || @related::bigint[]) or d.phase_id = @phase_id::bigint or d.kind = 'recorded')
order by d.task_id is not distinct from @task_id::bigint desc, coalesce(d.task_id = any (@related::bigint[]), false) desc, d.kind = 'recorded', d.id desc
limit @max_rows::int;

-- name: DecisionListDesignGaps :many
select d.id, t.id as task_id, t.owner_id::uuid as owner_id
from decisions d join tasks t on t.workspace_id = d.workspace_id and t.id = d.task_id
where d.workspace_id = @workspace_id and d.phase_id = @phase_id::bigint and d.status = 'open' and d.stage = 'design'
order by t.owner_id;
