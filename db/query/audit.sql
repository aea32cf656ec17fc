-- name: AuditLast :one
select seq, hash from audit_entries order by seq desc limit 1;

-- name: AuditAdd :exec
insert into audit_entries (seq, at, workspace_id, user_id, actor, actor_kind, action, subject, summary, details, hash)
values (@seq, @at, @workspace_id, @user_id, @actor, @actor_kind, @action, @subject, @summary, @details, @hash);

-- name: AuditListAfter :many
select * from audit_entries where seq > @after order by seq limit @max_rows::int;

-- name: AuditListBefore :many
select * from audit_entries
where seq < @before and (sqlc.narg(workspace_id)::uuid is null or workspace_id = sqlc.narg(workspace_id)) and starts_with(action, @action::text)
order by seq desc limit @max_rows::int;
