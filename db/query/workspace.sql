-- name: WorkspaceCreate :one
insert into workspaces (id, name, created_at) values (@id, @name, @now) returning *;

-- name: WorkspaceGetForMember :one
select sqlc.embed(w), m.role from workspaces w
join memberships m on m.workspace_id = w.id
where w.id = @id and m.user_id = @user_id;

-- name: WorkspaceListForMember :many
select w.* from workspaces w
join memberships m on m.workspace_id = w.id
where m.user_id = @user_id and w.id > @after
    and (sqlc.narg(only_id)::uuid is null or w.id = sqlc.narg(only_id))
order by w.id limit @max_rows::int;

-- name: WorkspaceUpdate :one
update workspaces set
    name = coalesce(sqlc.narg(name), name),
    lease_ms = coalesce(sqlc.narg(lease_ms), lease_ms),
    context_snapshots = coalesce(sqlc.narg(context_snapshots), context_snapshots),
    require_design = coalesce(sqlc.narg(require_design), require_design),
    review = coalesce(sqlc.narg(review), review),
    review_limit = coalesce(sqlc.narg(review_limit), review_limit),
    attempt_limit = coalesce(sqlc.narg(attempt_limit), attempt_limit),
    wakes = coalesce(sqlc.narg(wakes), wakes),
    wake_depth = coalesce(sqlc.narg(wake_depth), wake_depth),
    session_wakes = coalesce(sqlc.narg(session_wakes), session_wakes),
    workspace_wakes = coalesce(sqlc.narg(workspace_wakes), workspace_wakes),
    session_tokens = coalesce(sqlc.narg(session_tokens), session_tokens),
    workspace_tokens = coalesce(sqlc.narg(workspace_tokens), workspace_tokens),
    session_cost = coalesce(sqlc.narg(session_cost), session_cost),
    workspace_cost = coalesce(sqlc.narg(workspace_cost), workspace_cost),
    is_archived = coalesce(sqlc.narg(is_archived), is_archived)
where id = @id
returning *;

-- name: CounterAdvance :one
insert into counters (workspace_id, name, value) values (@workspace_id, @name, @steps)
on conflict (workspace_id, name) do update set value = counters.value + excluded.value
returning value;

-- name: WorkspaceRequiresDesign :one
select require_design from workspaces where id = @id;

-- name: CheckoutSave :exec
insert into checkouts (workspace_id, user_id, machine, root, status, version, hosts, reported_at)
values (@workspace_id, @user_id, @machine, @root, @status, @version, @hosts, @now)
on conflict (workspace_id, user_id, machine, root) do update set
    status = excluded.status, version = excluded.version, hosts = excluded.hosts, reported_at = excluded.reported_at;

-- name: CheckoutPrune :exec
delete from checkouts c where (c.workspace_id, c.user_id, c.machine, c.root) in (
    select o.workspace_id, o.user_id, o.machine, o.root from checkouts o
    where o.workspace_id = @workspace_id and o.user_id = @user_id
    order by o.reported_at desc offset @kept::int for update skip locked);

-- name: CheckoutListNewest :many
select * from checkouts where workspace_id = any (@ids::uuid[]) order by reported_at desc;

-- name: WorkspaceLockIsArchived :one
-- No row that refers to it can be added meanwhile, and its events wait. One that is not archived is not locked.
select exists (select from workspaces where id = @id and is_archived for update);

-- name: WorkspaceDelete :exec
select delete_workspace(@id);

-- name: WorkspaceLock :one
-- Changes of its settings and of its chains take turns on this. Rows that refer to it can still be added.
select * from workspaces where id = @id for no key update;

-- name: WorkspaceIsArchived :one
select is_archived from workspaces where id = @id;
