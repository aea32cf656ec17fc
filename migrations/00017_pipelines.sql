-- +goose Up

create table pipeline_runs (
    workspace_id uuid not null,
    id bigint not null check (id >= 1),
    pipeline text not null check (pipeline <> ''),
    goal text not null check (goal <> ''),
    task_id bigint,
    session_id uuid not null,
    -- Whether one that is proposed may be applied follows from its risk, the chain and the votes.
    status text not null check (status in ('running', 'completed', 'failed', 'cancelled', 'proposed', 'applied', 'rolled_back')),
    failure text not null default '',
    -- Each resumption moves it on, which shuts the last process out.
    turn integer not null default 1,
    -- These three are set once, so a vote on a run is a vote on that diff.
    patch jsonb,
    diff text not null default '',
    risk jsonb,
    created_at timestamptz not null,
    touched_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, task_id) references tasks,
    foreign key (workspace_id, session_id) references sessions,
    check ((patch is not null) = (status in ('proposed', 'applied', 'rolled_back'))),
    check ((patch is null) = (risk is null))
);
create index pipeline_runs_proposed on pipeline_runs (workspace_id, id) where status = 'proposed';
create index pipeline_runs_by_task on pipeline_runs (workspace_id, task_id) where task_id is not null;
create index pipeline_runs_by_session on pipeline_runs (workspace_id, session_id);

create table pipeline_steps (
    workspace_id uuid not null,
    run_id bigint not null,
    key text not null,
    position integer not null,
    step jsonb not null,
    primary key (workspace_id, run_id, key),
    foreign key (workspace_id, run_id) references pipeline_runs
);

create view pipeline_run_heads as
select r.workspace_id, r.id, r.pipeline, r.goal, r.task_id, r.session_id, s.alias, s.user_id, r.status, r.failure, r.turn, r.patch, r.risk,
    r.created_at, r.touched_at
from pipeline_runs r join sessions s on s.workspace_id = r.workspace_id and s.id = r.session_id;

-- The title of what an event is about, given as guide, P-1, M-1, PH-1, J-1, D-1, A-1 or RUN-1.
create function subject_title(workspace uuid, subject text) returns text language sql stable strict
return (
    select case split_part(subject, '-', 1)
        when 'P' then (select title from proposals where workspace_id = workspace and id = number_part)
        when 'M' then (select title from milestones where workspace_id = workspace and id = number_part)
        when 'PH' then (select title from phases where workspace_id = workspace and id = number_part)
        when 'J' then (select title from journeys where workspace_id = workspace and id = number_part)
        when 'D' then (select question from decisions where workspace_id = workspace and id = number_part)
        when 'A' then (select title from approvals where workspace_id = workspace and id = number_part)
        when 'RUN' then (select left(goal, 200) from pipeline_runs where workspace_id = workspace and id = number_part)
        when 'guide' then (select title from revisions where workspace_id = workspace and kind = 'guide' and subject = 'guide' order by number desc limit 1)
    end
    from (select substring(subject from '^[A-Z]+-([0-9]{1,18})$')::bigint as number_part) parts
);
