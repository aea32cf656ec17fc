-- name: UserCreate :exec
insert into users (id, name, created_at) values (@id, @name, @now);

-- name: UserEnsureOwner :one
insert into users (id, name, is_owner, created_at) values (@id, @name, true, @now)
on conflict (is_owner) where is_owner do update set is_owner = true
returning *;

-- name: UserGet :one
select * from users where id = @id;

-- name: TokenCreate :one
insert into tokens (id, user_id, name, kind, secret_hash, workspace_id, created_at)
values (@id, @user_id, @name, @kind, @secret_hash, @workspace_id, @now)
returning *;

-- name: TokenSetSecret :exec
update tokens set secret_hash = @secret_hash where id = @id;

-- name: TokenAuthenticate :one
select t.kind, t.workspace_id, u.id as user_id, u.name as user_name
from tokens t join users u on u.id = t.user_id
where t.secret_hash = @secret_hash and t.revoked_at is null;

-- name: TokenList :many
select * from tokens
where user_id = @user_id and revoked_at is null and id > @after
order by id limit @max_rows::int;

-- name: TokenRevoke :one
update tokens set revoked_at = coalesce(revoked_at, @now::timestamptz)
where id = @id and user_id = @user_id
returning *;

-- name: LoginLinkCreate :exec
insert into login_links (secret_hash, user_id, expires_at) values (@secret_hash, @user_id, @expires_at);

-- name: LoginLinkRedeem :one
delete from login_links where secret_hash = @secret_hash and expires_at > @now returning user_id;

-- name: LoginLinkPrune :exec
delete from login_links where expires_at <= @now;

-- name: BrowserSessionPrune :exec
delete from browser_sessions where expiry <= @now;

-- name: MembershipCreate :exec
insert into memberships (workspace_id, user_id, created_at) values (@workspace_id, @user_id, @now);

-- name: AdmissionGet :one
-- What TokenAuthenticate, WorkspaceGetForMember and finding a session would give, if all three find their row.
select t.workspace_id as scope, u.id as user_id, u.name as user_name, sqlc.embed(w), sqlc.embed(s)
from tokens t
join users u on u.id = t.user_id
join memberships m on m.workspace_id = @workspace_id and m.user_id = t.user_id
join workspaces w on w.id = @workspace_id
join sessions s on s.workspace_id = @workspace_id and s.id = coalesce(
    sqlc.narg(session_id)::uuid,
    (select a.id from sessions a where a.workspace_id = @workspace_id and lower(a.alias) = lower(sqlc.narg(alias)::text)),
    (select c.id from sessions c
     where c.workspace_id = @workspace_id and c.user_id = t.user_id and c.host = @host::text and c.host_session_id = @conversation::text))
where t.secret_hash = @secret_hash and t.revoked_at is null;
