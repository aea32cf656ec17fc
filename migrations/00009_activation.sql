-- +goose Up

-- What the runners of one user on one machine last said of themselves.
create table runners (
    workspace_id uuid not null references workspaces,
    user_id uuid not null references users,
    machine text not null check (machine <> ''),
    name text not null,
    hosts text[] not null,
    -- The users who may wake its sessions. Null is every member.
    wakers uuid[],
    -- Why its settings cannot be used, if they cannot.
    problem text not null,
    seen_at timestamptz not null,
    -- Set when one of them hangs up, until any is heard from again.
    has_left boolean not null default false,
    primary key (workspace_id, user_id, machine)
);

-- One run of a host by a runner.
create table wakes (
    workspace_id uuid not null,
    id uuid not null,
    session_id uuid not null,
    is_launch boolean not null,
    -- What it carried, and the deepest of those.
    dispatch_ids uuid[] not null,
    depth integer not null check (depth >= 0),
    wakers uuid[],
    -- Where the feed stood at its start.
    after_seq bigint not null,
    stopped_by text not null default '',
    stopped_at timestamptz check ((stopped_at is null) = (stopped_by = '')),
    outcome text check (outcome in ('worked', 'unchanged', 'failed', 'timed_out', 'stopped', 'interrupted', 'lost', 'refused')),
    reason text not null default '',
    -- How many wakes in a row have come to nothing: before it while it runs, and with it afterwards.
    streak integer not null check (streak >= 0),
    -- Whether its runner has said how it ended. The Hub may have ended it before that.
    reported boolean not null default false,
    -- The host's conversation, and its running totals of usage after this run.
    conversation text not null default '',
    totals jsonb,
    started_at timestamptz not null,
    ended_at timestamptz,
    primary key (workspace_id, id),
    foreign key (workspace_id, session_id) references sessions,
    check ((ended_at is null) = (outcome is null))
);

create unique index wakes_one_running on wakes (workspace_id, session_id) where ended_at is null;
create index wakes_by_session on wakes (workspace_id, session_id, started_at);
create index wakes_by_start on wakes (workspace_id, started_at);

-- An AgentEvent, and how its delivery stands.
create table dispatches (
    workspace_id uuid not null,
    id uuid not null,
    event_id uuid not null,
    session_id uuid not null,
    type text not null,
    task_id bigint,
    -- Whether it is stale once that task is no longer the session's.
    needs_task boolean not null check (task_id is not null or not needs_task),
    -- The entry that holds its text, so that an erasure leaves no copy; and the participant that it is for.
    entry_id uuid,
    reader_id uuid check ((reader_id is null) = (entry_id is null)),
    payload text not null,
    facts jsonb not null,
    source jsonb not null,
    -- The user behind its source. The Hub's own has none.
    user_id uuid references users,
    by_person boolean not null,
    -- Whether it answers the session's own question, and whether it may start the session's first conversation.
    is_answer boolean not null,
    launches boolean not null,
    -- The wake in which its source was running, and how many agents stand between it and a person.
    cause_id uuid,
    depth integer not null check (depth >= 0),
    state text not null check (state in ('queued', 'delivering', 'delivered', 'failed', 'dropped')),
    reason text not null check (reason <> '' or state not in ('failed', 'dropped')),
    tries integer not null default 0,
    -- The wake that carries it, or did last. With none, a hook or the session itself does.
    wake_id uuid,
    created_at timestamptz not null,
    moved_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, session_id) references sessions,
    foreign key (workspace_id, task_id) references tasks,
    foreign key (workspace_id, entry_id) references entries,
    foreign key (workspace_id, cause_id) references wakes,
    foreign key (workspace_id, wake_id) references wakes
);

create index dispatches_pending on dispatches (workspace_id, session_id, id) where state in ('queued', 'delivering', 'failed');
create index dispatches_by_session on dispatches (workspace_id, session_id, id);
create index dispatches_by_task on dispatches (workspace_id, task_id, id) where task_id is not null;
create unique index dispatches_one_per_entry on dispatches (workspace_id, entry_id, session_id) where entry_id is not null;

create view dispatch_details as
select d.workspace_id, d.id, d.event_id, d.session_id, d.type, d.task_id, d.facts, d.source, d.user_id, d.by_person, d.is_answer, d.launches,
    d.cause_id, d.depth, d.state, d.reason, d.tries, d.wake_id, d.created_at, d.moved_at, s.alias, s.folder,
    coalesce((select t.title from tasks t where t.workspace_id = d.workspace_id and t.id = d.task_id), '')::text as task_title,
    coalesce((select case when e.retracted then '' else coalesce(nullif(e.edit, ''), e.body) end
        from present_entries e where e.workspace_id = d.workspace_id and e.id = d.entry_id), d.payload)::text as payload
from dispatches d join sessions s on s.workspace_id = d.workspace_id and s.id = d.session_id;

-- Why a dispatch is no longer worth delivering, or null.
create function dispatch_staleness(d dispatches, at timestamptz, lapsed_before timestamptz) returns text language sql stable
return case
    when d.created_at < at - interval '7 days' then 'it waited for a week'
    when d.needs_task and not exists (
        select from tasks t where t.workspace_id = d.workspace_id and t.id = d.task_id
            and (t.status = 'in_progress' and t.owner_id = d.session_id or t.status = 'open' and t.reserved_for = d.session_id))
        then 'the task has moved on'
    when d.type = 'queue.auto_claim_available' then case
        when not (select s.auto_claim from sessions s where s.workspace_id = d.workspace_id and s.id = d.session_id) then 'auto-claim was turned off'
        when d.state = 'queued' and d.moved_at < at - interval '10 minutes' then 'the offer was not taken up in time'
        when not exists (
            select from task_summaries t where t.workspace_id = d.workspace_id and t.id = d.task_id and (t.queued or t.status = 'in_review')
                and coalesce(greatest(case when t.queued then t.owner_renewed_at end, t.reserved_at) <= lapsed_before, true))
            then 'the task is no longer free'
        end
    when d.entry_id is not null then (
        select case
            when e.erased or e.retracted then 'the message was withdrawn'
            when e.seq <= (select u.read_seq from subscriptions u
                where u.workspace_id = d.workspace_id and u.participant_id = d.reader_id and u.channel_id = e.channel_id) then 'it has been read'
        end
        from present_entries e where e.workspace_id = d.workspace_id and e.id = d.entry_id)
end;

-- What a host reported of one run, or the part of that which fell to one task.
create table usages (
    workspace_id uuid not null,
    id bigint generated always as identity,
    session_id uuid not null,
    task_id bigint,
    wake_id uuid,
    input_tokens bigint not null check (input_tokens >= 0),
    output_tokens bigint not null check (output_tokens >= 0),
    cached_tokens bigint not null check (cached_tokens >= 0),
    cost_usd double precision not null check (cost_usd >= 0),
    created_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, session_id) references sessions,
    foreign key (workspace_id, task_id) references tasks,
    foreign key (workspace_id, wake_id) references wakes
);

create index usages_by_age on usages (workspace_id, created_at);
create index usages_by_session on usages (workspace_id, session_id, created_at);
create index usages_by_task on usages (workspace_id, task_id) where task_id is not null;

-- A page of a transcript on its way from a runner to its reader. It is unlogged, so that no archive of the database's log holds one.
create unlogged table transcript_requests (
    workspace_id uuid not null,
    id uuid not null,
    session_id uuid not null,
    before integer not null,
    size integer not null,
    answer json,
    created_at timestamptz not null,
    primary key (workspace_id, id)
);
