-- name: UserEnsureOwner :one
insert into users (id, name, is_owner, is_admin, created_at) values (@id, @name, true, true, @now)
on conflict (is_owner) where is_owner do update set is_owner = true
returning *;

-- name: UserGet :one
-- One who can be signed in, by the token if one is given.
select u.* from users u
where u.id = @id and not u.is_disabled and (sqlc.narg(token_id)::uuid is null or exists (
    select from tokens t where t.id = sqlc.narg(token_id) and token_admits(t, u, @now::timestamptz)));

-- name: TokenCreate :one
insert into tokens (id, user_id, name, kind, secret_hash, workspace_id, expires_at, created_at)
values (@id, @user_id, @name, @kind, @secret_hash, @workspace_id, @expires_at, @now)
returning *;

-- name: TokenSetSecret :exec
update tokens set secret_hash = @secret_hash where id = @id;

-- name: TokenAuthenticate :one
select sqlc.embed(t), sqlc.embed(u)
from tokens t join users u on u.id = t.user_id
where t.secret_hash = @secret_hash and token_admits(t, u, @now::timestamptz);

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
insert into login_links (secret_hash, user_id, token_id, expires_at) values (@secret_hash, @user_id, @token_id, @expires_at);

-- name: LoginLinkRedeem :one
delete from login_links where secret_hash = @secret_hash and expires_at > @now returning user_id, token_id;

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
where t.secret_hash = @secret_hash and token_admits(t, u, @now::timestamptz);

-- name: UserGetByEmail :one
select * from users where email = @email::text and not is_disabled;

-- name: UserGetByIdentity :one
select * from users where oidc_issuer = @issuer::text and oidc_subject = @subject::text;

-- name: UserSetIdentity :one
-- A user with no address takes this one, if it is free.
update users u set oidc_issuer = @issuer::text, oidc_subject = @subject::text, password_hash = null, sign_in_epoch = u.sign_in_epoch + 1,
    email = coalesce(u.email, (select sqlc.narg(email)::text where not exists (select from users o where o.email = sqlc.narg(email))))
where u.id = @id returning *;

-- name: UserHasAdminWhoSignsIn :one
select exists (select from users where is_admin and not is_disabled and (password_hash is not null or oidc_subject is not null));

-- name: UserSetPassword :one
update users set email = @email::text, name = @name, password_hash = @password_hash::text, oidc_issuer = null, oidc_subject = null,
    sign_in_epoch = sign_in_epoch + 1
where id = @id returning *;

-- name: InvitationCreate :exec
insert into invitations (secret_hash, user_id, expires_at) values (@secret_hash, @user_id, @expires_at);

-- name: InvitationGet :one
select u.* from invitations i join users u on u.id = i.user_id where i.secret_hash = @secret_hash and i.expires_at > @now and not u.is_disabled;

-- name: InvitationVoid :exec
delete from invitations where user_id = @user_id;

-- name: InvitationPrune :exec
delete from invitations where expires_at <= @now;

-- name: PasswordTryCount :one
insert into password_tries (email, tries, expires_at) values (@email, 1, @expires_at)
on conflict (email) do update set
    tries = case when password_tries.expires_at <= @now::timestamptz then 1 else password_tries.tries + 1 end,
    expires_at = case when password_tries.expires_at <= @now::timestamptz then excluded.expires_at else password_tries.expires_at end
returning tries;

-- name: PasswordTryForget :exec
delete from password_tries where email = @email;

-- name: PasswordTryPrune :exec
delete from password_tries where expires_at <= @now;

-- name: DeviceCreate :execrows
insert into devices (secret_hash, code, machine, expires_at)
select @secret_hash::bytea, @code::text, @machine::text, @expires_at::timestamptz where (select count(*) from devices) < @max_rows::int
on conflict do nothing;

-- name: DeviceGet :one
select machine from devices where code = @code and expires_at > @now and user_id is null;

-- name: DeviceConfirm :one
update devices set user_id = @user_id::uuid where code = @code and expires_at > @now and user_id is null returning machine;

-- name: DeviceLock :one
select * from devices where secret_hash = @secret_hash and expires_at > @now for update;

-- name: DeviceRemove :exec
delete from devices where secret_hash = @secret_hash;

-- name: DevicePrune :exec
delete from devices where expires_at <= @now;
