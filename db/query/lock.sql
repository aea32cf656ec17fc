-- The first key of an advisory lock says what it guards: 1 the schema, 2 the feed's numbering,
-- 3 a workspace's graph, 4 its session names, 5 the paths that are being worked on, 6 its wakes,
-- 7 the audit log, 8 users, 9 payments and 10 the end of a workspace's log.

-- name: LockSchema :exec
select pg_advisory_lock(1, 0);

-- name: LockSequencer :exec
select pg_advisory_xact_lock(2, 0);

-- name: LockGraph :exec
select pg_advisory_xact_lock(3, hashtext(sqlc.arg(workspace_id)::uuid::text));

-- name: LockGraphShared :exec
-- What follows looks rows up by lists of keys, for which Postgres would plan anew each time, at five times the cost of running it.
select pg_advisory_xact_lock_shared(3, hashtext(sqlc.arg(workspace_id)::uuid::text)), set_config('plan_cache_mode', 'force_generic_plan', true);

-- name: LockSessionNames :exec
select pg_advisory_xact_lock(4, hashtext(sqlc.arg(workspace_id)::uuid::text));

-- name: LockPaths :exec
select pg_advisory_xact_lock(5, hashtext(sqlc.arg(workspace_id)::uuid::text));

-- name: LockWakes :exec
select pg_advisory_xact_lock(6, hashtext(sqlc.arg(workspace_id)::uuid::text));

-- name: LockAudit :exec
select pg_advisory_xact_lock(7, 0);

-- name: LockUsers :exec
select pg_advisory_xact_lock(8, 0);

-- name: LockBilling :exec
select pg_advisory_xact_lock(9, 0);

-- name: LockLog :exec
-- The sequencer passes a workspace over while this is held.
select pg_advisory_xact_lock(10, hashtext(sqlc.arg(workspace_id)::uuid::text));
