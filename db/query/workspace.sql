-- name: WorkspaceCreate :one
insert into workspaces (id, name, created_at) values (@id, @name, @now) returning *;

-- name: WorkspaceGetForMember :one
select w.* from workspaces w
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
    attempt_limit = coalesce(sqlc.narg(attempt_limit), attempt_limit)
where id = @id
returning *;

-- name: CounterAdvance :one
insert into counters (workspace_id, name, value) values (@workspace_id, @name, @steps)
on conflict (workspace_id, name) do update set value = counters.value + excluded.value
returning value;

-- name: WorkspaceRequiresDesign :one
select require_design from workspaces where id = @id;
