-- +goose Up

-- A row at revision 0 only holds its key, so that no other clone is given it.
create table documents (
    workspace_id uuid not null references workspaces,
    kind text not null check (kind in ('guide', 'proposal', 'phase', 'journey')),
    key text not null check (key <> ''),
    revision integer not null default 0 check (revision >= 0),
    primary key (workspace_id, kind, key)
);

create table revisions (
    workspace_id uuid not null,
    kind text not null,
    key text not null,
    number integer not null check (number >= 1),
    title text not null check (title <> ''),
    -- The guide may have several files. Any other document has one.
    paths text[] not null check (cardinality(paths) >= 1),
    contents text[] not null check (cardinality(contents) = cardinality(paths)),
    digest text not null,
    author text not null,
    author_kind text not null check (author_kind in ('person', 'agent')),
    created_at timestamptz not null,
    primary key (workspace_id, kind, key, number),
    foreign key (workspace_id, kind, key) references documents
);

create trigger revisions_are_immutable before update on revisions for each row execute function refuse_update();

-- Of its status only rejection is stored. The rest follows from its phases and their tasks.
create table proposals (
    workspace_id uuid not null,
    id bigint not null check (id >= 1),
    kind text not null default 'proposal' check (kind = 'proposal'),
    key text not null,
    title text not null check (title <> ''),
    summary text not null,
    context_action text not null check (context_action in
        ('create_milestone', 'update_milestone', 'update_project', 'record_decision', 'multiple')),
    -- What it owes. It is empty for a 'multiple' that lists none, which owes any two.
    actions text[] not null check (actions <@ '{create_milestone,update_milestone,update_project,record_decision}'),
    -- A key, since the milestone may be yet to be created.
    milestone_key text,
    rejection text,
    rejected_at timestamptz,
    -- The guide's revision when it was first published. Only a later one can carry it out.
    guide_revision integer not null,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    unique (workspace_id, key),
    foreign key (workspace_id, kind, key) references documents,
    check ((rejection is null) = (rejected_at is null))
);

create table milestones (
    workspace_id uuid not null references workspaces,
    id bigint not null check (id >= 1),
    key text not null check (key <> ''),
    title text not null check (title <> ''),
    description text not null,
    source text not null check (source in ('guide', 'proposal', 'command')),
    proposal_id bigint,
    revision integer not null default 1,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    unique (workspace_id, key),
    foreign key (workspace_id, proposal_id) references proposals,
    check ((source = 'proposal') = (proposal_id is not null))
);

create table phases (
    workspace_id uuid not null,
    id bigint not null check (id >= 1),
    kind text not null default 'phase' check (kind = 'phase'),
    key text not null,
    title text not null check (title <> ''),
    milestone_id bigint not null,
    proposal_id bigint,
    -- The design's "order" if it is pinned, and otherwise one past the milestone's last when it joined.
    position integer not null check (position >= 0),
    pinned boolean not null,
    -- A milestone's phases run by (rank, id). At one position, the pinned go first.
    rank integer not null generated always as (2 * position + (not pinned)::int) stored,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    unique (workspace_id, key),
    foreign key (workspace_id, kind, key) references documents,
    foreign key (workspace_id, milestone_id) references milestones,
    foreign key (workspace_id, proposal_id) references proposals
);

create index phases_in_order on phases (workspace_id, milestone_id, rank, id);
create index phases_by_proposal on phases (workspace_id, proposal_id) where proposal_id is not null;

create table journeys (
    workspace_id uuid not null,
    id bigint not null check (id >= 1),
    kind text not null default 'journey' check (kind = 'journey'),
    key text not null,
    title text not null check (title <> ''),
    -- The latest of its document, which the columns below are read from.
    revision integer not null check (revision >= 1),
    path text not null,
    required boolean not null,
    milestone_id bigint,
    checkpoints jsonb not null check (jsonb_array_length(checkpoints) >= 1),
    disabled boolean not null default false,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    unique (workspace_id, key),
    foreign key (workspace_id, kind, key) references documents,
    foreign key (workspace_id, milestone_id) references milestones
);

-- Every two phases of which the later waits for the earlier to end.
create view phase_pairs as
select l.workspace_id, e.id as earlier_id, e.rank as earlier_rank, l.id as later_id
from phases l
join phases e on e.workspace_id = l.workspace_id and e.milestone_id = l.milestone_id and (e.rank, e.id) < (l.rank, l.id);
