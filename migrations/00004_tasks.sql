-- +goose Up

create table sessions (
    workspace_id uuid not null references workspaces,
    id uuid not null,
    user_id uuid not null references users,
    kind text not null check (kind in ('person', 'agent')),
    alias text not null check (alias <> ''),
    host text,
    host_session_id text,
    -- HOST:ID of the conversation that registered it by name, if one did.
    registered_from text,
    -- The lease runs from here for the workspace's present lease length.
    renewed_at timestamptz not null,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    check (host_session_id is null or host is not null),
    check (kind = 'agent' or host is null)
);

create unique index sessions_by_alias on sessions (workspace_id, lower(alias));
create unique index sessions_by_conversation on sessions (workspace_id, user_id, host, host_session_id)
    where host_session_id is not null;
create unique index sessions_one_per_person on sessions (workspace_id, user_id) where kind = 'person';

-- The last number given out for each kind of id, such as 'task'.
create table counters (
    workspace_id uuid not null references workspaces,
    name text not null,
    value bigint not null,
    primary key (workspace_id, name)
);

create table tasks (
    workspace_id uuid not null references workspaces,
    id bigint not null check (id >= 1),
    title text not null check (title <> ''),
    body text not null,
    status text not null check (status in
        ('open', 'deferred', 'in_progress', 'waiting', 'in_review', 'done', 'failed', 'cancelled')),
    priority integer not null check (priority between 0 and 4),
    parent_id bigint check (parent_id <> id),
    criteria jsonb not null check (jsonb_typeof(criteria) = 'array'),
    paths text[] not null,
    labels text[] not null,
    external_id text,
    phase_id bigint,
    -- Its key in that phase's design.
    key text,
    -- What the task said before a change of design that no one has acknowledged yet.
    known_text text,
    owner_id uuid,
    -- The number of the latest attempt, or 0.
    attempt integer not null default 0,
    -- Whether the task or an ancestor waits for a dependency or an earlier phase, a child is unfinished,
    -- or the task lacks a design: its own has dropped it, or the workspace requires one.
    -- Every write that can change the answer refreshes it.
    blocked boolean not null default false,
    -- Ready, or ready as soon as its owner's lease lapses.
    queued boolean not null generated always as
        (not blocked and (status = 'open' or (status = 'in_progress' and owner_id is not null))) stored,
    revision integer not null default 1,
    created_at timestamptz not null,
    updated_at timestamptz not null,
    status_changed_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, parent_id) references tasks,
    foreign key (workspace_id, owner_id) references sessions,
    foreign key (workspace_id, phase_id) references phases,
    check ((phase_id is null) = (key is null)),
    check (known_text is null or status in ('in_progress', 'waiting', 'in_review', 'done')),
    check (owner_id is null or (attempt >= 1 and status in ('in_progress', 'waiting', 'in_review')))
);

create index tasks_queue on tasks (workspace_id, priority, created_at, id) where queued;
create index tasks_by_status on tasks (workspace_id, status, status_changed_at, id);
create index tasks_by_parent on tasks (workspace_id, parent_id, status) where parent_id is not null;
create index tasks_by_external_id on tasks (workspace_id, external_id) where external_id is not null;
create index tasks_by_phase on tasks (workspace_id, phase_id, status) where phase_id is not null;
create index tasks_flagged on tasks (workspace_id, id) where known_text is not null;
create unique index tasks_by_key on tasks (workspace_id, key, phase_id) where phase_id is not null;
create unique index tasks_one_per_session on tasks (workspace_id, owner_id)
    where status = 'in_progress' and owner_id is not null;

create table dependencies (
    workspace_id uuid not null,
    task_id bigint not null,
    depends_on_id bigint not null check (depends_on_id <> task_id),
    primary key (workspace_id, task_id, depends_on_id),
    foreign key (workspace_id, task_id) references tasks,
    foreign key (workspace_id, depends_on_id) references tasks
);

create index dependencies_by_blocker on dependencies (workspace_id, depends_on_id, task_id);

-- One task may have most of a workspace's edges. The planner would then expect that of every task,
-- and scan the table for each.
alter table tasks alter parent_id set (n_distinct = -1);
alter table dependencies alter task_id set (n_distinct = -1), alter depends_on_id set (n_distinct = -1);

create table attempts (
    workspace_id uuid not null,
    task_id bigint not null,
    number integer not null check (number >= 1),
    session_id uuid not null,
    started_at timestamptz not null,
    ended_at timestamptz,
    outcome text check (outcome in ('completed', 'failed', 'released', 'lapsed', 'forced', 'cancelled')),
    message text not null default '',
    -- The tasks that its completion made ready, kept so that a repeated call gets the same answer.
    unblocked bigint[] not null default '{}',
    primary key (workspace_id, task_id, number),
    foreign key (workspace_id, task_id) references tasks,
    foreign key (workspace_id, session_id) references sessions,
    check ((ended_at is null) = (outcome is null))
);

create unique index attempts_one_running on attempts (workspace_id, task_id) where ended_at is null;
create index attempts_by_session on attempts (workspace_id, session_id, ended_at);

-- What each imported task was made from, so that importing again can tell what changed, and where.
create table task_sources (
    workspace_id uuid not null,
    format text not null,
    external_id text not null,
    task_id bigint not null,
    digest bytea not null,
    source_updated_at timestamptz,
    -- The task's revision after the import. Any other revision means work done here.
    task_revision integer not null,
    primary key (workspace_id, format, external_id),
    foreign key (workspace_id, task_id) references tasks
);

-- What the latest design said of each task, so that the next can tell its own changes from edits made since.
-- A task that its design has dropped has no row.
create table task_designs (
    workspace_id uuid not null,
    task_id bigint not null,
    design jsonb not null,
    primary key (workspace_id, task_id),
    foreign key (workspace_id, task_id) references tasks
);

create function task_is_dropped(workspace uuid, task bigint) returns boolean language sql stable
return (select true from task_designs d where d.workspace_id = workspace and d.task_id = task) is null;

-- A task as lists read it: no long text, and with what its row only refers to.
create view task_summaries as
select
    t.workspace_id, t.id, t.title, t.status, t.priority, t.parent_id, t.labels, t.external_id,
    t.phase_id, t.key, (t.known_text is not null)::bool as flagged,
    (t.phase_id is not null and task_is_dropped(t.workspace_id, t.id))::bool as dropped,
    t.owner_id, s.alias as owner_alias, s.renewed_at as owner_renewed_at,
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

-- +goose StatementBegin
create function task_waits_for_dependency(workspace uuid, task bigint) returns boolean language plpgsql stable as $$
begin
    return exists (
        select from dependencies d
        where d.workspace_id = workspace and d.task_id = task
            and (select b.status from tasks b where b.workspace_id = workspace and b.id = d.depends_on_id) <> 'done');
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
