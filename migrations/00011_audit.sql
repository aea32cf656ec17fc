-- +goose Up

-- One chain for the whole Hub. It has no foreign key, since it must outlive whatever it is about.
create table audit_entries (
    seq bigint primary key check (seq >= 1),
    at timestamptz not null,
    workspace_id uuid,
    user_id uuid not null,
    actor text not null,
    actor_kind text not null,
    action text not null,
    subject text not null,
    summary text not null,
    -- JSON, kept as text because the hash is of these very bytes.
    details text not null,
    hash text not null
);

create index audit_entries_by_workspace on audit_entries (workspace_id, seq);
