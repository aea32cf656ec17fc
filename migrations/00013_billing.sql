-- +goose Up

-- The tiers and how to pay. With no row, billing is off.
create table billing_terms (
    is_the_one boolean primary key default true check (is_the_one),
    terms jsonb not null,
    is_enabled boolean not null default true
);

-- A payment outlives its workspace, so it keeps the name and has no foreign key.
create table payments (
    id uuid primary key,
    reference text not null unique,
    workspace_id uuid not null,
    workspace_name text not null,
    tier text not null,
    months integer not null check (months >= 1),
    amount bigint not null check (amount > 0),
    currency text not null,
    instructions text not null,
    status text not null default 'requested' check (status in ('requested', 'confirmed', 'declined')),
    requested_by text not null,
    settled_by text not null default '',
    created_at timestamptz not null,
    starts_at timestamptz,
    ends_at timestamptz,
    check ((status = 'confirmed') = (starts_at is not null and ends_at is not null))
);

create index payments_by_workspace on payments (workspace_id, id);
