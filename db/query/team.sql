-- name: UserCreate :one
insert into users (id, name, email, is_admin, is_service, created_at) values (@id, @name, @email, @is_admin, @is_service, @now)
on conflict do nothing returning *;

-- name: UserFind :one
select * from users where id = @id or email = lower(@reference::text) or lower(name) = lower(@reference::text);

-- name: UserList :many
select * from users where id > @after order by id limit @max_rows::int;

-- name: UserUpdate :one
update users set is_admin = coalesce(sqlc.narg(is_admin), is_admin), is_disabled = coalesce(sqlc.narg(is_disabled), is_disabled),
    sign_in_epoch = sign_in_epoch + coalesce(sqlc.narg(is_disabled), false)::int
where id = @id returning *;

-- name: MembershipSave :exec
insert into memberships (workspace_id, user_id, role, created_at) values (@workspace_id, @user_id, @role, @now)
on conflict (workspace_id, user_id) do update set role = excluded.role;

-- name: MembershipGet :one
select * from memberships where workspace_id = @workspace_id and user_id = @user_id;

-- name: MembershipRemove :exec
delete from memberships where workspace_id = @workspace_id and user_id = @user_id;

-- name: MembershipList :many
select sqlc.embed(u), m.role, m.created_at from memberships m join users u on u.id = m.user_id
where m.workspace_id = @workspace_id and u.id > @after order by u.id limit @max_rows::int;

-- name: MembershipHasAdmin :one
select exists (
    select from memberships m join users u on u.id = m.user_id where m.workspace_id = @workspace_id and m.role = 'admin' and not u.is_disabled);

-- name: TaskListHeldByUser :many
-- With a token: only those of the sessions that last used it.
select t.id from sessions s join tasks t on t.workspace_id = s.workspace_id and t.owner_id = s.id and t.status = 'in_progress'
where s.workspace_id = @workspace_id and s.user_id = @user_id and (sqlc.narg(token_id)::uuid is null or s.token_id = sqlc.narg(token_id))
order by t.id;

-- name: TaskUnreserveOfUser :exec
update tasks t set reserved_for = null, reserved_at = null from sessions s
where s.workspace_id = @workspace_id and s.user_id = @user_id and t.workspace_id = s.workspace_id and t.reserved_for = s.id and t.queued;

-- name: SessionMayWork :one
select exists (
    select from sessions s join memberships m on m.workspace_id = s.workspace_id and m.user_id = s.user_id join users u on u.id = s.user_id
    where s.workspace_id = @workspace_id and s.id = @id and m.role <> 'viewer' and not u.is_disabled);

-- name: WorkspaceListLeftWithoutAdmin :many
select w.name from memberships own join workspaces w on w.id = own.workspace_id
where own.user_id = @user_id and own.role = 'admin' and not exists (
    select from memberships m join users u on u.id = m.user_id where m.workspace_id = own.workspace_id and m.role = 'admin' and not u.is_disabled)
order by w.id limit 10;
