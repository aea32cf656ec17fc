-- +goose Up

create table participants (
    workspace_id uuid not null references workspaces,
    -- The UUIDv5 of key.
    id uuid not null,
    key text not null,
    kind text not null check (kind in ('human', 'agent', 'service')),
    name text not null check (name <> ''),
    former_names text[] not null default '{}',
    registrar_id uuid not null references users,
    -- The session that acts as it, if it is a role.
    held_by uuid,
    retired boolean not null default false,
    created_at timestamptz not null,
    primary key (workspace_id, id)
);

create index participants_by_name on participants (workspace_id, lower(name));
create index participants_by_holder on participants (workspace_id, held_by) where held_by is not null;

-- No index holds what an append changes, which keeps that update cheap.
create table channels (
    workspace_id uuid not null references workspaces,
    id uuid not null,
    handle text not null,
    -- The key that its id was derived from, if it has a subject.
    subject text not null,
    -- Only an address channel has one.
    owner_id uuid,
    -- The entry that a child channel is anchored on.
    anchor_id uuid,
    title text not null,
    purpose text not null,
    lifecycle text not null default 'active' check (lifecycle <> ''),
    refs text[] not null default '{}',
    -- Writers take the next seq from this row, so they take turns and leave no gap.
    last_seq bigint not null default 0,
    -- How many of its entries are messages that have not been erased.
    messages bigint not null default 0 check (messages between 0 and last_seq),
    moved_at timestamptz not null,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, owner_id) references participants
) with (fillfactor = 70);

create index channels_by_anchor on channels (workspace_id, anchor_id) where anchor_id is not null;

-- Every key and handle that a channel has had. None is ever given to another.
create table channel_names (
    workspace_id uuid not null,
    name text not null,
    is_key boolean not null,
    channel_id uuid not null,
    primary key (workspace_id, name),
    foreign key (workspace_id, channel_id) references channels
);

create index channel_names_by_channel on channel_names (workspace_id, channel_id);

create table entries (
    workspace_id uuid not null,
    id uuid not null,
    channel_id uuid not null,
    seq bigint not null check (seq >= 1),
    author_id uuid not null,
    type text not null check (type <> ''),
    -- False for an entry that only records a change to the channel or to another entry.
    is_message boolean not null,
    parent bigint check (parent < seq),
    root bigint check (root <= parent),
    body text not null,
    data jsonb,
    refs text[] not null,
    tags text[] not null,
    mentions uuid[] not null,
    erased boolean not null default false,
    created_at timestamptz not null,
    recorded_at timestamptz not null,
    primary key (workspace_id, id),
    unique (workspace_id, channel_id, seq),
    foreign key (workspace_id, channel_id) references channels,
    foreign key (workspace_id, author_id) references participants,
    check (not erased or (body = '' and data is null and refs = '{}' and tags = '{}'))
);

create index entries_by_thread on entries (workspace_id, channel_id, root, seq) where root is not null;
create index entries_by_summary on entries (workspace_id, channel_id, seq) where type = 'sinaris.summary';
create index entries_by_mention on entries using gin (mentions) where mentions <> '{}';
create index entries_by_words on entries using gin (to_tsvector('english', body));

alter table channels add foreign key (workspace_id, anchor_id) references entries;

-- +goose StatementBegin
create function refuse_update() returns trigger language plpgsql as $$
begin
    raise exception 'rows of % never change', tg_table_name using errcode = 'integrity_constraint_violation';
end
$$;
-- +goose StatementEnd

-- The one change that is let through is an erasure.
create trigger entries_are_immutable before update on entries for each row
when (old.erased or not new.erased
    or (old.workspace_id, old.id, old.channel_id, old.seq, old.author_id, old.type, old.is_message, old.parent, old.root, old.created_at, old.recorded_at)
    is distinct from
    (new.workspace_id, new.id, new.channel_id, new.seq, new.author_id, new.type, new.is_message, new.parent, new.root, new.created_at, new.recorded_at))
execute function refuse_update();

-- They go only with their workspace.
-- +goose StatementBegin
create function refuse_deletion() returns trigger language plpgsql as $$
begin
    if exists (select from gone g join workspaces w on w.id = g.workspace_id) then
        raise exception 'rows of % cannot be deleted', tg_table_name using errcode = 'integrity_constraint_violation';
    end if;
    return null;
end
$$;
-- +goose StatementEnd

create trigger entries_stay after delete on entries referencing old table as gone for each statement execute function refuse_deletion();

-- What later entries have made of an entry. Most have no row.
create table entry_marks (
    workspace_id uuid not null,
    channel_id uuid not null,
    seq bigint not null,
    -- Its latest edit.
    edit_seq bigint,
    tags text[] not null,
    pinned boolean not null,
    retracted boolean not null,
    primary key (workspace_id, channel_id, seq),
    foreign key (workspace_id, channel_id, seq) references entries (workspace_id, channel_id, seq)
);

create view present_entries as
select e.workspace_id, e.id, e.channel_id, e.seq, e.type, e.is_message, e.parent, e.root, e.body, e.data, e.refs, e.mentions, e.erased,
    e.created_at, e.recorded_at, e.author_id,
    (select p.kind from participants p where p.workspace_id = e.workspace_id and p.id = e.author_id)::text as author_kind,
    (select p.name from participants p where p.workspace_id = e.workspace_id and p.id = e.author_id)::text as author_name,
    m.edit_seq,
    coalesce((select x.body from entries x where x.workspace_id = e.workspace_id and x.channel_id = e.channel_id and x.seq = m.edit_seq), '')::text as edit,
    e.tags as first_tags, coalesce(m.tags, e.tags)::text[] as tags,
    coalesce(m.pinned, false)::boolean as pinned, coalesce(m.retracted, false)::boolean as retracted
from entries e
left join entry_marks m on m.workspace_id = e.workspace_id and m.channel_id = e.channel_id and m.seq = e.seq;

-- What each message that stands says now: its own body, or that of its latest edit.
create view entry_wordings as
select e.workspace_id, e.channel_id, (case when e.is_message then e.seq else e.parent end)::bigint as seq, e.body
from entries e
where (e.is_message or e.type = 'sinaris.entry.edited') and not exists (
    select from entry_marks m
    where m.workspace_id = e.workspace_id and m.channel_id = e.channel_id and m.seq = case when e.is_message then e.seq else e.parent end
        and (m.retracted or m.edit_seq is distinct from case when not e.is_message then e.seq end));

-- A reader's cursor. The channel's messages, less seen, are its unread: no entry is counted to find that.
create table subscriptions (
    workspace_id uuid not null,
    participant_id uuid not null,
    channel_id uuid not null,
    read_seq bigint not null default 0,
    -- The messages that it wrote, and those of others up to read_seq.
    seen bigint not null default 0 check (seen >= 0),
    has_left boolean not null default false,
    primary key (workspace_id, participant_id, channel_id),
    foreign key (workspace_id, participant_id) references participants,
    foreign key (workspace_id, channel_id) references channels
) with (fillfactor = 70);

create index subscriptions_by_channel on subscriptions (workspace_id, channel_id, participant_id);

create table channel_states (
    workspace_id uuid not null,
    channel_id uuid not null,
    key text not null check (key <> ''),
    kind text not null check (kind <> ''),
    is_open boolean not null,
    waits_on uuid,
    about bigint,
    value jsonb,
    -- The entry that records its last change.
    seq bigint not null,
    primary key (workspace_id, channel_id, key),
    foreign key (workspace_id, channel_id, seq) references entries (workspace_id, channel_id, seq),
    foreign key (workspace_id, channel_id, about) references entries (workspace_id, channel_id, seq),
    foreign key (workspace_id, waits_on) references participants
);

create index channel_states_waiting on channel_states (workspace_id, waits_on) where is_open;

create table channel_views (
    workspace_id uuid not null,
    channel_id uuid not null,
    name text not null check (name <> ''),
    filter jsonb not null,
    primary key (workspace_id, channel_id, name),
    foreign key (workspace_id, channel_id) references channels
);
