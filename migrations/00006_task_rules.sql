-- +goose Up

create function task_is_dropped(workspace uuid, task bigint) returns boolean language sql stable
return (select true from task_designs d where d.workspace_id = workspace and d.task_id = task) is null;

-- How far a task's checks bear out that it is done.
create function task_assurance(workspace uuid, task bigint, criteria jsonb) returns text language sql stable
return (
    select case
        when count(*) = 0 or bool_or(p.id is null) then 'unproved'
        when bool_or(p.exit_status <> 0 or p.timed_out) then 'broken'
        when bool_or(p.waiver <> '') then 'waived'
        else 'proved'
    end
    from jsonb_array_elements(criteria) c
    left join proofs p on p.workspace_id = workspace and p.task_id = task and p.is_current and md5(p.command) = md5(c ->> 'check')
    where c ->> 'check' <> ''
);

-- The names under which a session's conversation is known. Sessions that share one are one agent.
create function session_voices(s sessions) returns text[] language sql immutable
return array_remove(array[s.id::text, s.host || ':' || s.host_session_id, s.registered_from], null);

-- Whether a session's conversation, or the one that a call says it comes from, has made an attempt at a task.
create function session_worked_on(workspace uuid, session uuid, task bigint, conversation text) returns boolean language sql stable
return exists (
    select from attempts a
    join sessions author on author.workspace_id = a.workspace_id and author.id = a.session_id
    join sessions s on s.workspace_id = a.workspace_id and s.id = session
    where a.workspace_id = workspace and a.task_id = task and session_voices(author) && (session_voices(s) || conversation)
);

-- A task as lists read it: no long text, and with what its row only refers to.
create view task_summaries as
select
    t.workspace_id, t.id, t.title, t.status, t.priority, t.parent_id, t.labels, t.external_id,
    t.phase_id, t.key, (t.known_text is not null)::bool as flagged,
    (t.phase_id is not null and task_is_dropped(t.workspace_id, t.id))::bool as dropped,
    t.owner_id, s.alias as owner_alias, s.renewed_at as owner_renewed_at, t.reserved_for, t.reserved_at,
    coalesce((select r.alias from sessions r where r.workspace_id = t.workspace_id and r.id = t.reserved_for), '')::text as reserved_alias,
    case
        when t.status not in ('done', 'in_review') then ''
        when t.criteria = '[]' then 'unproved'
        else task_assurance(t.workspace_id, t.id, t.criteria)
    end::text as assurance,
    t.attempt, t.blocked, t.queued, t.revision, t.created_at, t.updated_at, t.status_changed_at,
    array(
        select d.depends_on_id from dependencies d
        where d.workspace_id = t.workspace_id and d.task_id = t.id order by d.depends_on_id
    )::bigint[] as depends_on
from tasks t
left join sessions s on s.workspace_id = t.workspace_id and s.id = t.owner_id;

-- The filter that every task list shares. A null argument matches all, and search is literal.
create function task_matches(t tasks, search text, label text, priority integer, owner_id uuid, parent_id bigint, phase_ids bigint[])
returns boolean language sql immutable
return (label is null or label = any (t.labels))
    and (priority is null or t.priority = priority)
    and (owner_id is null or t.owner_id = owner_id)
    and (parent_id is null or t.parent_id = parent_id)
    and (phase_ids is null or t.phase_id = any (phase_ids))
    and (search is null
        or lower(search) in ('t-' || t.id::text, t.id::text, lower(t.external_id))
        or strpos(lower(t.title), lower(search)) > 0
        or strpos(lower(t.body), lower(search)) > 0);

-- The functions below take one task at a time and look rows up by key, so their cost follows the task's own edges.

-- 0 if every dependency of a task is done, 2 if one was cancelled, and otherwise 1.
-- +goose StatementBegin
create function task_dependency_state(workspace uuid, task bigint) returns integer language plpgsql stable as $$
begin
    return coalesce((
        select max(case (select b.status from tasks b where b.workspace_id = workspace and b.id = d.depends_on_id)
            when 'done' then 0 when 'cancelled' then 2 else 1 end)
        from dependencies d where d.workspace_id = workspace and d.task_id = task), 0);
end
$$;
-- +goose StatementEnd

-- +goose StatementBegin
create function task_waits_for_child(workspace uuid, task bigint) returns boolean language plpgsql stable as $$
begin
    return exists (
        select from tasks c
        where c.workspace_id = workspace and c.parent_id = task
            and c.status in ('open', 'deferred', 'in_progress', 'waiting', 'in_review', 'failed'));
end
$$;
-- +goose StatementEnd

-- The tasks that keep their phases from ending.
create view phase_holders as
select workspace_id, phase_id, id from tasks
where phase_id is not null and status in ('open', 'in_progress', 'waiting', 'in_review', 'failed');

-- The current phase of a milestone, if it comes before the given one.
-- +goose StatementBegin
create function phase_awaited(workspace uuid, phase bigint) returns bigint language plpgsql stable strict as $$
begin
    return (
        select p.earlier_id from phase_pairs p
        where p.workspace_id = workspace and p.later_id = phase
            and (select true from phase_holders h where h.workspace_id = workspace and h.phase_id = p.earlier_id limit 1)
        order by p.earlier_rank, p.earlier_id limit 1);
end
$$;
-- +goose StatementEnd

create view proposal_summaries as
select p.*, d.revision, r.paths[1]::text as path, r.created_at as updated_at,
    case
        when p.rejected_at is not null then 'rejected'
        when work.tasks = 0 then 'draft'
        when work.done > 0 and work.unfinished = 0 then 'applied'
        else 'designed'
    end::text as status
from proposals p
join documents d on d.workspace_id = p.workspace_id and d.kind = p.kind and d.key = p.key
join revisions r on r.workspace_id = d.workspace_id and r.kind = d.kind and r.key = d.key and r.number = d.revision
cross join lateral (
    select count(*) as tasks, count(*) filter (where t.status = 'done') as done,
        count(*) filter (where t.status not in ('done', 'cancelled')) as unfinished
    from phases ph join tasks t on t.workspace_id = ph.workspace_id and t.phase_id = ph.id
    where ph.workspace_id = p.workspace_id and ph.proposal_id = p.id
) work;

-- One step through the waits-for graph. A task's end waits for its start and its children's ends;
-- its start waits for its parent's start, its dependencies' ends and its phase's start.
-- A negative id is the start of that phase, which waits for the start and the tasks of the one before.
-- +goose StatementBegin
create function task_waits(workspace uuid, task bigint, from_end boolean, unfinished_only boolean)
returns table (id bigint, is_end boolean) language plpgsql stable rows 2 as $$
declare
    parent bigint;
    phase bigint;
begin
    if task < 0 then
        select p.earlier_id into phase from phase_pairs p where p.workspace_id = workspace and p.later_id = -task
        order by p.earlier_rank desc, p.earlier_id desc limit 1;
        return query
            select -phase, true where phase is not null
            union all
            select t.id, true from tasks t where t.workspace_id = workspace and t.phase_id = phase;
    elsif from_end then
        return query
            select task, false
            union all
            select c.id, true from tasks c
            where c.workspace_id = workspace and c.parent_id = task
                and not (unfinished_only and c.status in ('done', 'cancelled'));
    else
        select t.parent_id, t.phase_id into parent, phase from tasks t where t.workspace_id = workspace and t.id = task;
        return query
            select parent, false where parent is not null
            union all
            select -phase, true where phase is not null and not unfinished_only
            union all
            select d.depends_on_id, true from dependencies d
            where d.workspace_id = workspace and d.task_id = task
                and not (unfinished_only
                    and (select b.status from tasks b where b.workspace_id = workspace and b.id = d.depends_on_id) = 'done');
    end if;
end
$$;
-- +goose StatementEnd

-- The latest revision of each document that a task comes from, or 0.
create view task_revisions as
select t.workspace_id, t.id, coalesce(ph.key, '')::text as phase_key, coalesce(pr.key, '')::text as proposal_key,
    coalesce((select d.revision from documents d where (d.workspace_id, d.kind, d.key) = (t.workspace_id, 'guide', 'guide')), 0)::int as guide_revision,
    coalesce((select d.revision from documents d where (d.workspace_id, d.kind, d.key) = (t.workspace_id, pr.kind, pr.key)), 0)::int as proposal_revision,
    coalesce((select d.revision from documents d where (d.workspace_id, d.kind, d.key) = (t.workspace_id, ph.kind, ph.key)), 0)::int as design_revision
from tasks t
left join phases ph on ph.workspace_id = t.workspace_id and ph.id = t.phase_id
left join proposals pr on pr.workspace_id = t.workspace_id and pr.id = ph.proposal_id;
