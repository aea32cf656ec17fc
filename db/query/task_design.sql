-- name: TaskLockOfPhase :many
select id from tasks where workspace_id = @workspace_id and phase_id = @phase_id::bigint order by id for no key update;

-- name: TaskDesignListOfPhase :many
select t.id, t.known_text, d.design
from tasks t left join task_designs d on d.workspace_id = t.workspace_id and d.task_id = t.id
where t.workspace_id = @workspace_id and t.phase_id = @phase_id::bigint
order by t.id;

-- name: TaskSummariesOfPhase :many
select * from task_summaries where workspace_id = @workspace_id and phase_id = @phase_id::bigint order by id;

-- name: TaskListOfMilestones :many
select t.id from tasks t join phases p on p.workspace_id = t.workspace_id and p.id = t.phase_id
where p.workspace_id = @workspace_id and p.milestone_id = any (@milestone_ids::bigint[]);

-- name: TaskFindByKey :many
-- In any phase, unless one is named by key or id.
select t.id, p.key as phase_key
from tasks t join phases p on p.workspace_id = t.workspace_id and p.id = t.phase_id
where t.workspace_id = @workspace_id and t.key = @key::text and @phase::text in ('', p.key, 'ph-' || p.id::text)
order by t.id limit 2;

-- name: TaskDesignClear :exec
delete from task_designs where workspace_id = @workspace_id and task_id = any (@task_ids::bigint[]);

-- name: TaskDesignAdd :copyfrom
insert into task_designs (workspace_id, task_id, design) values ($1, $2, $3);

-- name: TaskGetKnownText :one
select coalesce(known_text, '')::text from tasks where workspace_id = @workspace_id and id = @id;

-- name: TaskSetKnownText :exec
update tasks set known_text = @known_text where workspace_id = @workspace_id and id = @id;

-- name: AttemptCatchUp :exec
-- The running attempt now works from the latest revisions.
update attempts a set (guide_revision, proposal_revision, design_revision) = (
    select r.guide_revision, r.proposal_revision, r.design_revision from task_revisions r where r.workspace_id = a.workspace_id and r.id = a.task_id)
where a.workspace_id = @workspace_id and a.task_id = @task_id and a.ended_at is null;

-- name: TaskLockWithoutPhase :many
select id from tasks where workspace_id = @workspace_id and phase_id is null order by id for no key update;

-- name: MilestoneLockOfTask :one
-- Returns the task's phase.
select p.id from tasks t
join phases p on p.workspace_id = t.workspace_id and p.id = t.phase_id
join milestones m on m.workspace_id = p.workspace_id and m.id = p.milestone_id
where t.workspace_id = @workspace_id and t.id = @id
for no key update of m;

-- name: PhaseIsHeldByOthers :one
select exists (select from phase_holders where workspace_id = @workspace_id and phase_id = @phase_id::bigint and id <> @task_id);

-- name: TaskListAfterPhase :many
select t.id from phase_pairs p join tasks t on t.workspace_id = p.workspace_id and t.phase_id = p.later_id
where p.workspace_id = @workspace_id and p.earlier_id = @phase_id;

-- name: PhaseListAwaited :many
select p.id, coalesce(phase_awaited(p.workspace_id, p.id), 0)::bigint as awaited_id
from phases p where p.workspace_id = @workspace_id and p.id = any (@ids::bigint[]);

-- name: PhaseListBeside :many
-- The phases of every milestone that has one of the given, in the order that they run.
select p.id, p.milestone_id from phases p
where p.workspace_id = @workspace_id and p.milestone_id in
    (select o.milestone_id from phases o where o.workspace_id = @workspace_id and o.id = any (@ids::bigint[]))
order by p.milestone_id, p.rank, p.id;

-- name: TaskCountByPhase :many
select t.phase_id::bigint as phase_id, t.status,
    (t.queued and lease_has_lapsed(s.renewed_at, t.reserved_at, @lapsed_before::timestamptz))::bool as ready,
    count(*) as tasks, count(t.known_text) as flagged
from tasks t left join sessions s on s.workspace_id = t.workspace_id and s.id = t.owner_id
where t.workspace_id = @workspace_id and t.phase_id = any (@phase_ids::bigint[])
group by 1, 2, 3;
