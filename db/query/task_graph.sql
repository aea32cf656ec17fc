-- name: TaskLockAffected :many
-- Locks, in id order, the given tasks and all whose readiness their status can move: their parents, their
-- dependants, and everything below those. It also locks the subtrees that start at roots.
with recursive below (id) as (
    select d.task_id from dependencies d where d.workspace_id = @workspace_id and d.depends_on_id = any (@ids::bigint[])
    union
    select unnest(@roots::bigint[])
    union
    select unnest(array(select c.id from tasks c where c.workspace_id = @workspace_id and c.parent_id = b.id))
    from below b
)
select t.id from tasks t
where t.workspace_id = @workspace_id and t.id = any (@ids::bigint[] || array(
    select below.id from below
    union all
    select p.parent_id from tasks p where p.workspace_id = @workspace_id and p.id = any (@ids::bigint[])))
order by t.id for no key update of t;

-- name: TaskListHolds :many
-- What readiness is worked out from, for the given tasks and their ancestors.
with recursive line (id) as (
    select unnest(@ids::bigint[])
    union
    select (select p.parent_id from tasks p where p.workspace_id = @workspace_id and p.id = l.id) from line l
), found as materialized (
    select f.workspace_id, f.id, f.parent_id, f.phase_id, f.status, f.blocked, f.stranded
    from tasks f where f.workspace_id = @workspace_id and f.id = any (array(select line.id from line))
), waiting as (
    -- The aggregate makes it one call for each phase, and not for each task.
    select found.phase_id from found group by found.phase_id
    having phase_awaited(@workspace_id, min(found.phase_id)) is not null
)
select t.id, t.parent_id, t.status, t.blocked, t.stranded,
    coalesce(t.phase_id in (select waiting.phase_id from waiting), false)::bool as waits_for_phase,
    task_dependency_state(t.workspace_id, t.id) as dependency_state,
    case when t.phase_id is null then (select w.require_design from workspaces w where w.id = @workspace_id)
        else task_is_dropped(t.workspace_id, t.id) end::bool as lacks_design,
    task_waits_for_child(t.workspace_id, t.id) as waits_for_child
from found t;

-- name: TaskFlipBlocked :exec
update tasks set blocked = not blocked where workspace_id = @workspace_id and id = any (@ids::bigint[]);

-- name: TaskFlipStranded :exec
update tasks set stranded = not stranded where workspace_id = @workspace_id and id = any (@ids::bigint[]);

-- name: TaskListWaits :many
-- Walks the waits-for graph that package graph describes, from the ends of some tasks and the starts of others.
-- With unfinished_only it does not pass through finished work, nor from a phase to earlier ones.
with recursive reached (id, is_end) as (
    select unnest(@ends::bigint[]), true
    union
    select unnest(@starts::bigint[]), false
    union
    select n.id, n.is_end from reached r, task_waits(@workspace_id::uuid, r.id, r.is_end, @unfinished_only::bool) n
)
select s.* from task_summaries s
where s.workspace_id = @workspace_id and s.id = any (array(select distinct reached.id from reached))
order by s.id;

-- name: TaskListStranded :many
select d.task_id from dependencies d join tasks t on t.workspace_id = d.workspace_id and t.id = d.task_id
where d.workspace_id = @workspace_id and d.depends_on_id = @id and t.status not in ('done', 'cancelled')
union
select p.id from tasks c join tasks p on p.workspace_id = c.workspace_id and p.id = c.parent_id
where c.workspace_id = @workspace_id and c.id = @id and c.status = 'failed' and p.status not in ('done', 'cancelled')
order by 1;

-- name: TaskSetParents :exec
-- A parent id of 0 stands for none.
update tasks t set parent_id = nullif(link.parent_id, 0)
from (select unnest(@ids::bigint[]) as id, unnest(@parent_ids::bigint[]) as parent_id) link
where t.workspace_id = @workspace_id and t.id = link.id;

-- name: DependencyAdd :exec
insert into dependencies (workspace_id, task_id, depends_on_id)
select @workspace_id, unnest(@task_ids::bigint[]), unnest(@depends_on_ids::bigint[]);

-- name: DependencyClear :exec
delete from dependencies where workspace_id = @workspace_id and task_id = any (@task_ids::bigint[]);
