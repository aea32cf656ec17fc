-- name: SessionCreate :one
insert into sessions (workspace_id, id, user_id, kind, alias, host, host_session_id, registered_from, renewed_at, created_at)
values (@workspace_id, @id, @user_id, @kind, @alias, @host, @host_session_id, @registered_from, @now, @now)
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
    alias = @alias, host = @host, host_session_id = @host_session_id, registered_from = @registered_from, renewed_at = @now
where workspace_id = @workspace_id and id = @id
returning *;

-- name: SessionRenew :exec
update sessions set renewed_at = greatest(renewed_at, @now::timestamptz) where workspace_id = @workspace_id and id = @id;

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
