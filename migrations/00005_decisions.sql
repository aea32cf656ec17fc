-- +goose Up

create table decisions (
    workspace_id uuid not null references workspaces,
    id bigint not null check (id >= 1),
    kind text not null check (kind in ('recorded', 'question', 'gap', 'consent', 'attempts')),
    status text not null check (status in ('open', 'answered', 'withdrawn')),
    question text not null check (question <> ''),
    options text[] not null,
    recommendation text not null,
    stage text check (stage in ('design', 'proposal', 'guide')),
    task_id bigint,
    phase_id bigint,
    proposal_id bigint,
    journey_id bigint,
    asked_by text not null,
    -- The session that asked, if one did.
    asker_id uuid,
    answer text not null default '',
    allowed boolean check (allowed is null or kind in ('consent', 'attempts')),
    answered_by text not null default '',
    -- Whether an agent passed on its user's answer.
    relayed boolean not null default false,
    -- A digest of the act that consent is asked for, until the act is carried out.
    act text check (act is null or kind = 'consent'),
    created_at timestamptz not null,
    answered_at timestamptz,
    primary key (workspace_id, id),
    foreign key (workspace_id, asker_id) references sessions,
    foreign key (workspace_id, task_id) references tasks,
    foreign key (workspace_id, phase_id) references phases,
    foreign key (workspace_id, proposal_id) references proposals,
    foreign key (workspace_id, journey_id) references journeys,
    check ((status = 'answered') = (answer <> '' and answered_at is not null)),
    check ((kind = 'gap') = (stage is not null)),
    check (task_id is not null or kind in ('recorded', 'consent'))
);

create index decisions_by_task on decisions (workspace_id, task_id, id) where task_id is not null;
create index decisions_by_phase on decisions (workspace_id, phase_id, id) where phase_id is not null;
create index decisions_open on decisions (workspace_id, id) where status = 'open';
create index decisions_recorded on decisions (workspace_id, id) where kind = 'recorded';
create unique index decisions_by_act on decisions (workspace_id, act) where act is not null;
create unique index decisions_one_holds_a_task on decisions (workspace_id, task_id) where status = 'open' and kind <> 'consent';

-- The context actions that were carried out with a proposal as their source.
create table context_changes (
    workspace_id uuid not null,
    proposal_id bigint not null,
    action text not null check (action in ('create_milestone', 'update_milestone', 'update_project', 'record_decision')),
    milestone_id bigint check ((milestone_id is not null) = (action in ('create_milestone', 'update_milestone'))),
    guide_revision integer check ((guide_revision is not null) = (action = 'update_project')),
    decision_id bigint check ((decision_id is not null) = (action = 'record_decision')),
    created_at timestamptz not null,
    unique nulls not distinct (workspace_id, proposal_id, action, milestone_id, guide_revision, decision_id),
    foreign key (workspace_id, proposal_id) references proposals,
    foreign key (workspace_id, milestone_id) references milestones,
    foreign key (workspace_id, decision_id) references decisions
);
