-- name: SessionCreate :one
insert into sessions (workspace_id, id, user_id, kind, alias, host, host_session_id, registered_from, machine, folder, renewed_at, created_at, claims_from)
values (@workspace_id, @id, @user_id, @kind, @alias, @host, @host_session_id, @registered_from, @machine, @folder, @now, @now, (
    select p.claims_from from sessions p
    where p.workspace_id = @workspace_id and p.user_id = @user_id and p.host_session_id is not null
        and (p.host, p.host_session_id) = (split_part(@registered_from, ':', 1), substring(@registered_from from ':(.*)'))))
returning *;

-- name: SessionGet :one
select * from sessions where workspace_id = @workspace_id and id = @id;

-- name: SessionGetByAlias :one
select * from sessions where workspace_id = @workspace_id and lower(alias) = lower(@alias);

-- name: SessionGetByConversation :one
select * from sessions
where workspace_id = @workspace_id and user_id = @user_id
    and host = @host::text and host_session_id = @host_session_id::text;

-- name: SessionGetOfPerson :one
select * from sessions where workspace_id = @workspace_id and user_id = @user_id and kind = 'person';

-- name: SessionUpdate :one
update sessions set
    alias = @alias, host = @host, host_session_id = @host_session_id, registered_from = @registered_from,
    machine = @machine, folder = @folder, renewed_at = @now
where workspace_id = @workspace_id and id = @id
returning *;

-- name: SessionRenew :exec
update sessions set renewed_at = greatest(renewed_at, @now::timestamptz), token_id = coalesce(sqlc.narg(token_id), token_id)
where workspace_id = @workspace_id and id = @id;

-- name: SessionLock :one
select renewed_at from sessions where workspace_id = @workspace_id and id = @id for no key update;

-- name: SessionList :many
select sqlc.embed(s), t.id as task_id
from sessions s
left join tasks t on t.workspace_id = s.workspace_id and t.owner_id = s.id and t.status = 'in_progress'
where s.workspace_id = @workspace_id and s.id > @after
order by s.id limit @max_rows::int;

-- name: SessionHeldTask :one
select id from tasks where workspace_id = @workspace_id and owner_id = @session_id::uuid and status = 'in_progress';

-- name: SessionGetLocked :one
select * from sessions where workspace_id = @workspace_id and id = @id for no key update;

-- name: SessionSetPresence :exec
update sessions set activity = @activity, transcript = @transcript, folder = @folder, machine = @machine, told = @told, reminded = @reminded
where workspace_id = @workspace_id and id = @id;

-- name: SessionRenewSubagents :exec
-- One that is locked is making a call of its own.
update sessions s set renewed_at = greatest(s.renewed_at, @now::timestamptz)
where s.workspace_id = @workspace_id and s.id in (
    select o.id from sessions o
    where o.workspace_id = @workspace_id and o.user_id = @user_id and o.registered_from = @conversation::text and o.activity = ''
        and o.renewed_at <= @due::timestamptz
    for no key update skip locked);

-- name: SessionMoveSubagents :exec
update sessions set registered_from = @conversation::text
where workspace_id = @workspace_id and user_id = @user_id and registered_from = @was::text and activity = '';

-- name: SessionGetNotice :one
-- The task that a session holds; or else the first that has come back to it; or else its last, if that waits or was taken away.
with own as (
    select h.id, 1 as rank from tasks h where h.workspace_id = @workspace_id and h.owner_id = @session_id::uuid and h.status = 'in_progress'
    union all
    select r.id, 2 from tasks r where r.workspace_id = @workspace_id and r.reserved_for = @session_id::uuid and r.queued
    union all
    select l.task_id, 3 from (
        select a.task_id, a.outcome from attempts a
        where a.workspace_id = @workspace_id and a.session_id = @session_id::uuid order by a.ended_at desc limit 1
    ) l where l.outcome in ('asked', 'lapsed', 'forced', 'cancelled')
)
select t.id, t.title, t.attempt, t.revision, (t.reserved_at is not null)::bool as returned, (t.known_text is not null)::bool as flagged,
    (case when own.rank = 1 then 'held' when own.rank = 2 then 'kept' when t.status = 'waiting' then 'waiting' else 'lost' end)::text as standing
from own join tasks t on t.workspace_id = @workspace_id and t.id = own.id
order by own.rank, own.id limit 1;

-- name: SessionListRecent :many
select sqlc.embed(s), t.id as task_id, t.title as task_title
from sessions s
left join tasks t on t.workspace_id = s.workspace_id and t.owner_id = s.id and t.status = 'in_progress'
where s.workspace_id = @workspace_id and s.kind = 'agent' and (s.renewed_at, s.id) < (@before::timestamptz, @before_id::uuid)
order by s.renewed_at desc, s.id desc limit @max_rows::int;

-- name: SessionListByIDs :many
select * from sessions where workspace_id = @workspace_id and id = any (@ids::uuid[]) order by id;

-- name: SessionListEngaged :many
-- Those that hold a task, are running, have auto-claim on, or have something undelivered.
select sqlc.embed(s), t.id as task_id, t.title as task_title, t.reserved_at
from sessions s
left join tasks t on t.workspace_id = s.workspace_id and t.owner_id = s.id and t.status = 'in_progress'
where s.workspace_id = @workspace_id and s.id in (
    select h.owner_id from tasks h where h.workspace_id = @workspace_id and h.status = 'in_progress' and h.owner_id is not null
    union all select w.session_id from wakes w where w.workspace_id = @workspace_id and w.ended_at is null
    union all select d.session_id from dispatches d where d.workspace_id = @workspace_id and d.state in ('queued', 'delivering', 'failed')
    union all select a.id from sessions a where a.workspace_id = @workspace_id and a.auto_claim)
order by s.id limit @max_rows::int;

-- name: SessionSetOptions :one
update sessions set auto_claim = coalesce(sqlc.narg(auto_claim), auto_claim), shares_transcript = coalesce(sqlc.narg(shares_transcript), shares_transcript)
where workspace_id = @workspace_id and id = @id returning *;

-- name: SessionSetWoken :exec
-- Its subagents may claim what it may. One that is locked is making a call of its own.
with subagents as (
    update sessions s set claims_from = @claims_from
    where s.workspace_id = @workspace_id and s.id in (
        select o.id from sessions o join sessions p on p.workspace_id = o.workspace_id and p.id = @id and p.user_id = o.user_id
        where o.workspace_id = @workspace_id and o.id <> p.id and o.registered_from = p.host || ':' || p.host_session_id
        for no key update of o skip locked)
)
update sessions w set claims_from = @claims_from, activity = @activity, folder = @folder where w.workspace_id = @workspace_id and w.id = @id;

-- name: SessionBindConversation :exec
update sessions s set host_session_id = @conversation::text
where s.workspace_id = @workspace_id and s.id = @id and s.host_session_id is null and not exists (
    select from sessions o where o.workspace_id = s.workspace_id and o.user_id = s.user_id and o.host = s.host and o.host_session_id = @conversation::text);

-- name: SessionGetWithTask :one
select sqlc.embed(s), t.id as task_id, t.title as task_title
from sessions s
left join tasks t on t.workspace_id = s.workspace_id and t.owner_id = s.id and t.status = 'in_progress'
where s.workspace_id = @workspace_id and s.id = @id;
