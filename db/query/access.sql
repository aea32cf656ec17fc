-- name: UserEnsureOwner :one
insert into users (id, name, is_owner, is_admin, created_at) values (@id, @name, true, true, @now)
on conflict (is_owner) where is_owner do update set is_owner = true
returning *;

-- name: UserGet :one
select * from users where id = @id and not is_disabled;

-- name: TokenCreate :one
insert into tokens (id, user_id, name, kind, secret_hash, workspace_id, expires_at, created_at)
values (@id, @user_id, @name, @kind, @secret_hash, @workspace_id, @expires_at, @now)
returning *;

-- name: TokenSetSecret :exec
update tokens set secret_hash = @secret_hash where id = @id;

-- name: TokenAuthenticate :one
select sqlc.embed(t), sqlc.embed(u)
from tokens t join users u on u.id = t.user_id
where t.secret_hash = @secret_hash and t.revoked_at is null and not u.is_disabled and (t.expires_at is null or t.expires_at > @now::timestamptz);

-- name: TokenTouch :exec
update tokens set last_used_at = @now::timestamptz where id = (select o.id from tokens o where o.id = @id for no key update skip locked);

-- name: TokenList :many
select * from tokens
where user_id = @user_id and revoked_at is null and id > @after
order by id limit @max_rows::int;

-- name: TokenLock :one
select * from tokens where id = @id for no key update;

-- name: TokenRevoke :exec
update tokens set revoked_at = @now::timestamptz where id = @id;

-- name: LoginLinkCreate :exec
insert into login_links (secret_hash, user_id, expires_at) values (@secret_hash, @user_id, @expires_at);

-- name: LoginLinkRedeem :one
delete from login_links where secret_hash = @secret_hash and expires_at > @now returning user_id;

-- name: LoginLinkPrune :exec
delete from login_links where expires_at <= @now;

-- name: BrowserSessionPrune :exec
delete from browser_sessions where expiry <= @now;

-- name: AdmissionGet :one
-- What TokenAuthenticate, WorkspaceGetForMember and finding a session would give, if all three find their row.
select sqlc.embed(t), sqlc.embed(u), m.role, sqlc.embed(w), sqlc.embed(s)
from tokens t
join users u on u.id = t.user_id
join memberships m on m.workspace_id = @workspace_id and m.user_id = t.user_id
join workspaces w on w.id = @workspace_id
join sessions s on s.workspace_id = @workspace_id and s.id = coalesce(
    sqlc.narg(session_id)::uuid,
    (select a.id from sessions a where a.workspace_id = @workspace_id and lower(a.alias) = lower(sqlc.narg(alias)::text)),
    (select c.id from sessions c
     where c.workspace_id = @workspace_id and c.user_id = t.user_id and c.host = @host::text and c.host_session_id = @conversation::text))
where t.secret_hash = @secret_hash and t.revoked_at is null and not u.is_disabled and (t.expires_at is null or t.expires_at > @now::timestamptz);
