-- +goose Up

-- Events that are committed but not yet numbered. Writers share no lock here, not even a foreign key's.
create table outbox (
    id bigint generated always as identity primary key,
    workspace_id uuid not null,
    type text not null,
    task_id bigint,
    subject text,
    actor jsonb not null,
    summary text not null,
    data jsonb not null,
    at timestamptz not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

create table events (
    workspace_id uuid not null references workspaces,
    seq bigint not null check (seq >= 1),
    type text not null,
    task_id bigint,
    subject text,
    actor jsonb not null,
    summary text not null,
    data jsonb not null,
    at timestamptz not null,
    primary key (workspace_id, seq),
    foreign key (workspace_id, task_id) references tasks
);

-- The session that an event is about: the one that it was sent to, or else the one that acted.
create function event_session(actor jsonb, data jsonb) returns text language sql immutable
return coalesce(data ->> 'session_id', actor ->> 'session_id');

create index events_by_task on events (workspace_id, task_id, seq) where task_id is not null;
create index events_by_session on events (workspace_id, event_session(actor, data), seq) where event_session(actor, data) is not null;
-- Those of tasks are so many that any scan soon finds a page of them.
create index events_by_kind on events (workspace_id, split_part(type, '.', 1), seq) where split_part(type, '.', 1) <> 'task';

create trigger events_are_immutable before update on events for each row execute function refuse_update();
