-- +goose Up

create table webhooks (
    workspace_id uuid not null references workspaces,
    id bigint not null check (id >= 1),
    url text not null,
    -- Signing needs it as it is, so this is the one secret that is not stored as a hash.
    secret text not null,
    format text not null check (format in ('json', 'slack')),
    -- Types of event, or their first words. None stands for all.
    types text[] not null,
    -- Every event up to here has its delivery, or did not match.
    feed_seq bigint not null,
    created_by text not null,
    created_at timestamptz not null,
    primary key (workspace_id, id)
);

create table deliveries (
    workspace_id uuid not null,
    webhook_id bigint not null,
    seq bigint not null,
    status text not null default 'pending' check (status in ('pending', 'delivered', 'failed')),
    -- Whether it has been given a job, and how often a person has had it sent again.
    is_queued boolean not null default false,
    round integer not null default 0,
    tries integer not null default 0,
    -- What the last try got: a status line, or why there was none.
    outcome text not null default '',
    updated_at timestamptz not null,
    primary key (workspace_id, webhook_id, seq),
    foreign key (workspace_id, webhook_id) references webhooks on delete cascade,
    foreign key (workspace_id, seq) references events
);

create index deliveries_by_event on deliveries (workspace_id, seq);
create index deliveries_by_age on deliveries (updated_at);
create index deliveries_pending on deliveries (is_queued, seq) where status = 'pending';
