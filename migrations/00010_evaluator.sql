-- +goose Up

create table journey_runs (
    workspace_id uuid not null,
    id bigint not null check (id >= 1),
    journey_id bigint not null,
    revision integer not null check (revision >= 1),
    -- One that is running and has not been touched for a lease reads as abandoned.
    status text not null check (status in ('running', 'passed', 'failed', 'awaiting_review', 'cancelled')),
    -- A failed checkpoint counts from the moment that it is recorded, however the run ends.
    has_failed boolean not null default false,
    commit text not null,
    branch text not null,
    is_dirty boolean not null,
    fingerprint text not null check (fingerprint <> ''),
    -- The journey's checkpoints at that revision, each with its verdict.
    checkpoints jsonb not null,
    author text not null,
    user_id uuid not null references users,
    session_id uuid,
    started_at timestamptz not null,
    touched_at timestamptz not null,
    ended_at timestamptz,
    -- When it first failed, or else was finished. Of the runs on one content, the latest by this counts.
    decided_at timestamptz,
    primary key (workspace_id, id),
    foreign key (workspace_id, journey_id) references journeys,
    foreign key (workspace_id, session_id) references sessions,
    check ((status = 'running') = (ended_at is null)),
    check ((decided_at is not null) = (has_failed or status in ('passed', 'awaiting_review'))),
    check (status = 'running' or has_failed = (status = 'failed'))
);

create index journey_runs_by_journey on journey_runs (workspace_id, journey_id, id);
create index journey_runs_by_content on journey_runs (workspace_id, journey_id, fingerprint, id);
create index journey_runs_by_verdict on journey_runs (workspace_id, journey_id, decided_at, id) where decided_at is not null;
create index journey_runs_awaiting on journey_runs (workspace_id, id) where status = 'awaiting_review';

-- A run as lists read it: with no checkpoints, and with whether its content has both passed and failed.
create view journey_run_summaries as
select r.workspace_id, r.id, r.journey_id, r.revision, r.status, r.has_failed, r.commit, r.branch, r.is_dirty, r.fingerprint,
    r.author, r.user_id, r.session_id, r.started_at, r.touched_at, r.ended_at,
    (select j.title from journeys j where j.workspace_id = r.workspace_id and j.id = r.journey_id)::text as title,
    ((r.has_failed or r.status = 'passed') and exists (
        select from journey_runs o
        where o.workspace_id = r.workspace_id and o.journey_id = r.journey_id and o.fingerprint = r.fingerprint and o.revision = r.revision
            and case when r.has_failed then o.status = 'passed' else o.has_failed end))::bool as flaky
from journey_runs r;

create table evidence (
    workspace_id uuid not null,
    id uuid not null,
    run_id bigint not null,
    checkpoint bigint not null check (checkpoint >= 1),
    name text not null check (name <> ''),
    -- What its content is, whatever it is called.
    media_type text not null,
    content bytea not null,
    author text not null,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, run_id) references journey_runs
);

create index evidence_by_run on evidence (workspace_id, run_id, id);

create table journey_waivers (
    workspace_id uuid not null,
    journey_id bigint not null,
    fingerprint text not null check (fingerprint <> ''),
    revision integer not null,
    reason text not null check (reason <> ''),
    author text not null,
    created_at timestamptz not null,
    primary key (workspace_id, journey_id, fingerprint),
    foreign key (workspace_id, journey_id) references journeys
);

-- The latest task that was opened for a checkpoint, which goes by a digest of its check or else its text.
create table journey_repairs (
    workspace_id uuid not null,
    journey_id bigint not null,
    checkpoint text not null,
    task_id bigint not null,
    primary key (workspace_id, journey_id, checkpoint),
    foreign key (workspace_id, journey_id) references journeys,
    foreign key (workspace_id, task_id) references tasks
);

-- The content that a client last ran a journey or the gate on. The Hub has no checkout, so its pages go by this.
create table reported_contents (
    workspace_id uuid primary key references workspaces,
    commit text not null,
    branch text not null,
    is_dirty boolean not null,
    fingerprint text not null check (fingerprint <> ''),
    author text not null,
    reported_at timestamptz not null
);

-- How many unfinished tasks cannot start until a task is settled, itself included, counted up to a limit.
create function task_holds_up(workspace uuid, root bigint, most integer) returns bigint language sql stable
return (
    with recursive held (id, holds_children) as (
        select root, false
        union
        select t.id, next.holds_children from held h
        cross join lateral (
            select d.task_id, true from dependencies d where d.workspace_id = workspace and d.depends_on_id = h.id
            union all select c.parent_id, false from tasks c where c.workspace_id = workspace and c.id = h.id
            union all select c.id, true from tasks c where h.holds_children and c.workspace_id = workspace and c.parent_id = h.id
            union all
            select l.id, true from tasks own
            join phase_pairs p on p.workspace_id = own.workspace_id and p.earlier_id = own.phase_id
            join tasks l on l.workspace_id = p.workspace_id and l.phase_id = p.later_id
            where h.id = root and own.workspace_id = workspace and own.id = root and own.status <> 'done'
        ) next (id, holds_children)
        cross join lateral (
            select u.id from tasks u where u.workspace_id = workspace and u.id = next.id and u.status not in ('done', 'cancelled') offset 0) t
    )
    select least(count(distinct some_held.id), most) from (select held.id from held limit 2 * most) some_held
);
