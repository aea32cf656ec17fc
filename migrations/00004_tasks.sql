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
    -- What its host's hooks last said, or empty if it has none.
    activity text not null default '' check (activity in ('', 'busy', 'idle', 'offline')),
    transcript text not null default '',
    folder text not null default '',
    -- The id of the machine that its conversation is on.
    machine text not null default '',
    auto_claim boolean not null default false,
    shares_transcript boolean not null default false,
    -- While auto-claim has it running: the users whose tasks it may claim. Null is anyone's.
    claims_from uuid[],
    -- The last news that a hook gave it, and the last attempt that one stopped it for.
    told text not null default '',
    reminded text not null default '',
    -- The token that last renewed its lease. Revoking that frees its claim.
    token_id uuid,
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
create index sessions_by_origin on sessions (workspace_id, registered_from) where registered_from is not null;
create index sessions_auto_claiming on sessions (workspace_id, id) where auto_claim;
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
    -- The user who made it, or whose agent did. There is no foreign key, since every new task would take a share of that row.
    author_id uuid not null,
    author_session_id uuid,
    phase_id bigint,
    -- Its key in that phase's design.
    key text,
    -- What the task said before a change of design that no one has acknowledged yet.
    known_text text,
    -- The session that holds it; or, while it waits or is in review, that it will come back to.
    owner_id uuid,
    -- The session that may claim it first, or that is reviewing it.
    reserved_for uuid check (reserved_for is null or status in ('open', 'in_review')),
    -- For one lease from here it is kept for that session or its owner, however silent they are.
    reserved_at timestamptz,
    -- The done task whose checks it is to make pass again.
    mends_id bigint,
    -- The number of the latest attempt, or 0.
    attempt integer not null default 0,
    -- Whether the task or an ancestor waits for a dependency or an earlier phase, a child is unfinished,
    -- or the task lacks a design: its own has dropped it, or the workspace requires one.
    -- Every write that can change the answer refreshes it.
    blocked boolean not null default false,
    -- Whether it depends on a task that was cancelled. It is refreshed with blocked.
    stranded boolean not null default false,
    -- Ready, or ready as soon as its owner's lease and any reservation lapse.
    queued boolean not null generated always as
        (not blocked and (status = 'open' or (status = 'in_progress' and owner_id is not null))) stored,
    revision integer not null default 1,
    created_at timestamptz not null,
    updated_at timestamptz not null,
    status_changed_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, parent_id) references tasks,
    foreign key (workspace_id, owner_id) references sessions,
    foreign key (workspace_id, reserved_for) references sessions,
    foreign key (workspace_id, mends_id) references tasks,
    foreign key (workspace_id, phase_id) references phases,
    check ((phase_id is null) = (key is null)),
    check (known_text is null or status in ('in_progress', 'waiting', 'in_review', 'done')),
    check (owner_id is null or (attempt >= 1 and status in ('in_progress', 'waiting', 'in_review')))
);

create index tasks_queue on tasks (workspace_id, priority, created_at, id) where queued;
create index tasks_by_status on tasks (workspace_id, status, status_changed_at, id);
create index tasks_by_parent on tasks (workspace_id, parent_id, status) where parent_id is not null;
create index tasks_by_external_id on tasks (workspace_id, lower(external_id)) where external_id is not null;
create index tasks_by_phase on tasks (workspace_id, phase_id, status) where phase_id is not null;
create index tasks_stranded on tasks (workspace_id, id) where stranded and status = 'open';
create index tasks_held_back on tasks (workspace_id, status_changed_at, id) where status = 'open' and (blocked or reserved_at is not null);
create index tasks_flagged on tasks (workspace_id, id) where known_text is not null;
create index tasks_reserved on tasks (workspace_id, reserved_for) where reserved_for is not null;
create index tasks_by_mended on tasks (workspace_id, mends_id) where mends_id is not null;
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
    outcome text check (outcome in ('completed', 'failed', 'released', 'asked', 'lapsed', 'forced', 'cancelled')),
    message text not null default '',
    -- The tasks that its completion made ready, kept so that a repeated call gets the same answer.
    unblocked bigint[] not null default '{}',
    -- The revisions that it works from, or 0 for a document that there is none of.
    guide_revision integer not null,
    proposal_revision integer not null,
    design_revision integer not null,
    -- Its latest checkpoint, what it changed, and what its reviewer said.
    checkpoint jsonb,
    change jsonb,
    review jsonb,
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

-- Apart from its attempt, because few readers want it.
create table attempt_diffs (
    workspace_id uuid not null,
    task_id bigint not null,
    attempt integer not null,
    diff text not null,
    primary key (workspace_id, task_id, attempt),
    foreign key (workspace_id, task_id, attempt) references attempts
);

-- One run of a check, or a person's waiver of it.
create table proofs (
    workspace_id uuid not null,
    id bigint generated always as identity,
    task_id bigint not null,
    command text not null check (command <> ''),
    purpose text not null check (purpose in ('verify', 'recheck', 'land', 'waiver')),
    waiver text not null check ((waiver <> '') = (purpose = 'waiver')),
    exit_status integer not null,
    timed_out boolean not null,
    duration_ms bigint not null check (duration_ms >= 0),
    output text not null,
    commit text not null,
    fingerprint text not null check ((fingerprint = '') = (purpose = 'waiver')),
    author text not null,
    -- Whether it is the one that counts for its check.
    is_current boolean not null,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, task_id) references tasks
);

create unique index proofs_current on proofs (workspace_id, task_id, md5(command)) where is_current;

-- A workspace's turn to land, which lapses unless it is renewed.
create table landings (
    workspace_id uuid primary key references workspaces,
    task_id bigint not null,
    turn uuid not null,
    expires_at timestamptz not null,
    foreign key (workspace_id, task_id) references tasks
);
