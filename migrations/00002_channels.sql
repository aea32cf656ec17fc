-- +goose Up

create table participants (
    workspace_id uuid not null references workspaces,
    -- The UUIDv5 of key.
    id uuid not null,
    key text not null,
    kind text not null check (kind in ('human', 'agent', 'service')),
    name text not null check (name <> ''),
    created_at timestamptz not null,
    primary key (workspace_id, id)
);

create table channels (
    workspace_id uuid not null references workspaces,
    -- The UUIDv5 of "subject:" and subject, for a channel that has one.
    id uuid not null,
    subject text,
    handle text not null,
    kind text not null check (kind in ('work', 'address')),
    -- Writers take the next seq from this row, so they take turns and leave no gap.
    last_seq bigint not null check (last_seq >= 1),
    created_at timestamptz not null,
    primary key (workspace_id, id),
    unique (workspace_id, handle)
);

create table entries (
    workspace_id uuid not null,
    id uuid not null,
    channel_id uuid not null,
    seq bigint not null check (seq >= 1),
    author_id uuid not null,
    type text not null check (type <> ''),
    body text not null,
    created_at timestamptz not null,
    recorded_at timestamptz not null,
    primary key (workspace_id, id),
    unique (workspace_id, channel_id, seq),
    foreign key (workspace_id, channel_id) references channels,
    foreign key (workspace_id, author_id) references participants
);

-- +goose StatementBegin
create function refuse_update() returns trigger language plpgsql as $$
begin
    raise exception 'rows of % never change', tg_table_name using errcode = 'integrity_constraint_violation';
end
$$;
-- +goose StatementEnd

create trigger entries_are_immutable before update on entries for each row execute function refuse_update();
