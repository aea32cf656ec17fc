-- name: TaskListByID :many
select s.* from task_summaries s join tasks t on t.workspace_id = s.workspace_id and t.id = s.id
where s.workspace_id = @workspace_id and s.id > @after_id
    and (sqlc.narg(status)::text is null or s.status = sqlc.narg(status))
    and task_matches(t, sqlc.narg(search)::text, sqlc.narg(label)::text, sqlc.narg(priority)::int,
        sqlc.narg(owner_id)::uuid, sqlc.narg(parent_id)::bigint, sqlc.narg(phase_ids)::bigint[])
order by s.id limit @max_rows::int;

-- name: TaskListReady :many
-- In the order that claims take them.
select s.* from task_summaries s join tasks t on t.workspace_id = s.workspace_id and t.id = s.id
where s.workspace_id = @workspace_id and s.queued
    and lease_has_lapsed(s.owner_renewed_at, s.reserved_at, @lapsed_before::timestamptz)
    and (s.priority, s.created_at, s.id) > (@after_priority::int, @after_created_at::timestamptz, @after_id::bigint)
    and (sqlc.narg(status)::text is null or s.status = sqlc.narg(status))
    and task_matches(t, sqlc.narg(search)::text, sqlc.narg(label)::text, sqlc.narg(priority)::int,
        sqlc.narg(owner_id)::uuid, sqlc.narg(parent_id)::bigint, sqlc.narg(phase_ids)::bigint[])
order by s.priority, s.created_at, s.id limit @max_rows::int;

-- name: TaskListNotReady :many
-- The tasks of one status that are not ready, the latest to arrive first.
select s.* from task_summaries s join tasks t on t.workspace_id = s.workspace_id and t.id = s.id
where s.workspace_id = @workspace_id and s.status = @status
    and not (s.queued and lease_has_lapsed(s.owner_renewed_at, s.reserved_at, @lapsed_before::timestamptz))
    and task_matches(t, sqlc.narg(search)::text, sqlc.narg(label)::text, sqlc.narg(priority)::int,
        sqlc.narg(owner_id)::uuid, sqlc.narg(parent_id)::bigint, sqlc.narg(phase_ids)::bigint[])
order by s.status_changed_at desc, s.id desc limit @max_rows::int;

-- name: TaskCount :many
select t.status, (t.queued and lease_has_lapsed(s.renewed_at, t.reserved_at, @lapsed_before::timestamptz))::bool as ready,
    count(*) as tasks
from tasks t left join sessions s on s.workspace_id = t.workspace_id and s.id = t.owner_id
where t.workspace_id = @workspace_id
    and task_matches(t, sqlc.narg(search)::text, sqlc.narg(label)::text, sqlc.narg(priority)::int,
        sqlc.narg(owner_id)::uuid, sqlc.narg(parent_id)::bigint, sqlc.narg(phase_ids)::bigint[])
group by 1, 2;

-- name: TaskListByIDs :many
select * from task_summaries where workspace_id = @workspace_id and id = any (@ids::bigint[]) order by id;

-- name: TaskListDependants :many
select s.* from dependencies d join task_summaries s on s.workspace_id = d.workspace_id and s.id = d.task_id
where d.workspace_id = @workspace_id and d.depends_on_id = @id
order by d.task_id limit @max_rows::int;

-- name: TaskListChildren :many
select * from task_summaries
where workspace_id = @workspace_id and parent_id = @id::bigint
order by task_summaries.id limit @max_rows::int;

-- name: TaskCountRelatives :many
select t.id,
    (select count(*) from tasks c where c.workspace_id = t.workspace_id and c.parent_id = t.id) as children,
    (select count(*) from tasks c where c.workspace_id = t.workspace_id and c.parent_id = t.id
        and c.status in ('done', 'cancelled')) as finished_children,
    (select count(*) from tasks c where c.workspace_id = t.workspace_id and c.parent_id = t.id
        and c.status = 'failed') as failed_children,
    (select count(*) from dependencies d join tasks b on b.workspace_id = d.workspace_id and b.id = d.depends_on_id
        where d.workspace_id = t.workspace_id and d.task_id = t.id
            and b.status in ('failed', 'cancelled')) as dead_blockers,
    (select count(*) from decisions q where q.workspace_id = t.workspace_id and q.task_id = t.id and q.status = 'open') as open_decisions,
    coalesce((select d.state from dispatches d where d.workspace_id = t.workspace_id and d.task_id = t.id and d.needs_task
        and d.session_id in (t.owner_id, t.reserved_for) and t.status in ('open', 'in_progress') order by d.id desc limit 1), '')::text as dispatch_state
from tasks t where t.workspace_id = @workspace_id and t.id = any (@ids::bigint[]);

-- name: TaskListFlagged :many
select s.* from task_summaries s join tasks t on t.workspace_id = s.workspace_id and t.id = s.id
where t.workspace_id = @workspace_id and t.known_text is not null
order by t.id limit @max_rows::int;

-- name: TaskListBroken :many
select s.* from task_summaries s
where s.workspace_id = @workspace_id
    and s.id = any (array(select b.id from broken_tasks b where b.workspace_id = @workspace_id order by b.id limit @max_rows::int))
order by s.id;

-- name: TaskListAwaitingPerson :many
select * from task_summaries s
where s.workspace_id = @workspace_id and s.status = 'in_review' and doubts_hold(s.doubts)
order by s.status_changed_at, s.id limit @max_rows::int;

-- name: TaskTally :many
-- What TaskCount gives with no filter, at a cost that follows the tasks which are held and not all there are.
with held as (
    select t.status from tasks t
    where t.workspace_id = @workspace_id and t.status = 'in_progress' and t.owner_id is not null and not t.blocked and not lease_has_lapsed(
        (select s.renewed_at from sessions s where s.workspace_id = t.workspace_id and s.id = t.owner_id), t.reserved_at, @lapsed_before::timestamptz)
    union all
    select t.status from tasks t
    where t.workspace_id = @workspace_id and t.reserved_for is not null and t.queued and not lease_has_lapsed(null, t.reserved_at, @lapsed_before::timestamptz)
)
select parts.lane::text as lane, sum(parts.tasks)::bigint as tasks from (
    select a.lane, a.tasks from task_tallies a where a.workspace_id = @workspace_id
    union all select 'queued', -count(*) from held
    union all select held.status, 1 from held
) parts group by 1 having sum(parts.tasks) <> 0;

-- name: TaskTallyFold :exec
-- Rows that another Hub is folding, or that go with their workspace, are left to that.
with folded as (
    delete from task_tallies where ctid = any (array(
        select a.ctid from task_tallies a
        where a.workspace_id in (select b.workspace_id from task_tallies b group by 1 having count(*) > 2 * count(distinct b.lane))
        for update skip locked))
    returning *
)
insert into task_tallies select f.workspace_id, f.lane, sum(f.tasks) from folded f group by 1, 2 having sum(f.tasks) <> 0;

-- name: TaskListHeldBack :many
-- TaskListNotReady for open tasks, which passes over no ready ones.
select s.* from task_summaries s join tasks t on t.workspace_id = s.workspace_id and t.id = s.id
where s.workspace_id = @workspace_id and s.status = 'open' and (s.blocked or s.reserved_at is not null)
    and (s.blocked or not lease_has_lapsed(null, s.reserved_at, @lapsed_before::timestamptz))
    and task_matches(t, sqlc.narg(search)::text, sqlc.narg(label)::text, sqlc.narg(priority)::int,
        sqlc.narg(owner_id)::uuid, sqlc.narg(parent_id)::bigint, sqlc.narg(phase_ids)::bigint[])
order by s.status_changed_at desc, s.id desc limit @max_rows::int;
