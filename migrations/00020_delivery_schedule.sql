-- +goose Up

-- A delivery now holds its own schedule. Those that are pending are due at once, with all their tries ahead of them.
alter table deliveries
    drop column is_queued,
    drop column round,
    -- When a pending delivery is next tried. A Hub that takes one moves this on, so that no other Hub takes it too.
    add column due_at timestamptz not null default now(),
    -- The tries that have failed since it last became pending.
    add column failures integer not null default 0 check (failures >= 0);
alter table deliveries alter column due_at drop default;

create index deliveries_due on deliveries (due_at, seq) where status = 'pending';

-- The first release kept River's job queue beside the deliveries. A database that is new, or restored, never had it.
drop table if exists river_job, river_leader, river_queue, river_notification, river_migration;
drop function if exists river_job_state_in_bitmask;
drop type if exists river_job_state;
