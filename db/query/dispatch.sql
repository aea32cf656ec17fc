-- name: DispatchCreate :execrows
insert into dispatches (
    workspace_id, id, event_id, session_id, type, task_id, needs_task, entry_id, reader_id, payload, facts, source, user_id, by_person,
    is_answer, launches, cause_id, depth, state, reason, created_at, moved_at
) values (
    @workspace_id, @id, @event_id, @session_id, @type, @task_id, @needs_task, @entry_id, @reader_id, @payload, @facts, @source, @user_id, @by_person,
    @is_answer, @launches, @cause_id, @depth, @state, @reason, @now, @now
) on conflict do nothing;

-- name: DispatchGet :one
select * from dispatch_details where workspace_id = @workspace_id and id = @id;

-- name: DispatchList :many
select * from dispatch_details d
where d.workspace_id = @workspace_id and d.id < @before
    and (sqlc.narg(session_id)::uuid is null or d.session_id = sqlc.narg(session_id))
    and (sqlc.narg(task_id)::bigint is null or d.task_id = sqlc.narg(task_id))
    and (sqlc.narg(state)::text is null or d.state = sqlc.narg(state))
order by d.id desc limit @max_rows::int;

-- name: DispatchIsPending :one
select exists (select from dispatches
    where workspace_id = @workspace_id and session_id = @session_id and state in ('queued', 'delivering', 'failed')
        and (state <> 'delivering' or wake_id is null));

-- name: DispatchListPending :many
-- The oldest of each session.
select d.* from unnest(@ids::uuid[]) as given (id)
join dispatch_details d on d.workspace_id = @workspace_id and d.id = any (array(
    select o.id from dispatches o
    where o.workspace_id = @workspace_id and o.session_id = given.id and o.state in ('queued', 'delivering', 'failed') order by o.id limit @max_rows::int))
order by d.id;

-- name: DispatchCountFrom :one
select count(*) from dispatches
where workspace_id = @workspace_id and session_id = @session_id and user_id = @user_id::uuid and state in ('queued', 'delivering', 'failed');

-- name: DispatchListStale :many
select d.id, dispatch_staleness(d, @now::timestamptz, @lapsed_before::timestamptz)::text as reason from dispatches d
where d.workspace_id = @workspace_id and (sqlc.narg(session_id)::uuid is null or d.session_id = sqlc.narg(session_id))
    and d.state in ('queued', 'failed') and dispatch_staleness(d, @now::timestamptz, @lapsed_before::timestamptz) is not null
order by d.id limit @max_rows::int for no key update skip locked;

-- name: DispatchListStaleIDs :many
-- DispatchListStale for a reader, who drops nothing.
select d.id from dispatches d
where d.workspace_id = @workspace_id and d.state in ('queued', 'failed') and dispatch_staleness(d, @now::timestamptz, @lapsed_before::timestamptz) is not null;

-- name: DispatchRequeueUnconfirmed :exec
update dispatches d set reason = 'the hook that took it did not confirm',
    state = case when @depth_limit::int > 0 and d.depth > @depth_limit::int then 'failed' else 'queued' end
where d.workspace_id = @workspace_id and d.id in (
    select o.id from dispatches o
    where o.workspace_id = @workspace_id and (sqlc.narg(session_id)::uuid is null or o.session_id = sqlc.narg(session_id))
        and o.state = 'delivering' and o.wake_id is null and o.moved_at < @before
    for no key update skip locked);

-- name: DispatchMove :many
update dispatches set state = @state, reason = @reason, wake_id = sqlc.narg(wake_id), moved_at = @now,
    tries = tries + (@state = 'delivering' and state <> 'delivering')::int
where workspace_id = @workspace_id and id = any (@ids::uuid[]) and state = any (@from_states::text[])
returning id;

-- name: DispatchListOfRun :many
select * from dispatch_details
where workspace_id = @workspace_id and session_id = @session_id and state = 'delivering' and wake_id = @wake_id::uuid order by id;

-- name: DispatchRetryFailed :exec
update dispatches set state = 'queued', reason = '', depth = 0, moved_at = @now
where workspace_id = @workspace_id and session_id = @session_id and state = 'failed';

-- name: DispatchListOffered :many
-- The tasks that auto-claim has offered to sessions which have not claimed one yet.
select d.task_id::bigint from dispatches d
where d.workspace_id = @workspace_id and d.type = 'queue.auto_claim_available' and d.state in ('queued', 'delivering', 'failed')
    and not exists (select from tasks t where t.workspace_id = d.workspace_id and t.owner_id = d.session_id and t.status = 'in_progress');

-- name: ParticipantListSessions :many
-- The agent session that each participant is, or that holds it as a role.
select p.id, s.id as session_id from participants p
join sessions s on s.workspace_id = p.workspace_id and s.id = coalesce(p.held_by, substring(p.key from '^sinaris:session/([0-9a-f-]{36})$')::uuid)
where p.workspace_id = @workspace_id and p.id = any (@ids::uuid[]) and s.kind = 'agent'
order by p.id;
