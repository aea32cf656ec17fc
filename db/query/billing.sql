-- name: TermsGet :one
select terms, is_enabled from billing_terms;

-- name: TermsSave :exec
insert into billing_terms (terms) values (@terms) on conflict (is_the_one) do update set terms = excluded.terms, is_enabled = true;

-- name: TermsDisable :exec
update billing_terms set is_enabled = false;

-- name: PaymentListTiersInUse :many
select distinct p.tier from payments p join workspaces w on w.id = p.workspace_id where p.status = 'requested' or p.ends_at > @now::timestamptz;

-- name: BillingCountUsage :one
select (case @resource::text
    when 'members' then (select count(*) from memberships m where m.workspace_id = @workspace_id)
    when 'unfinished_tasks' then (select count(*) from tasks t where t.workspace_id = @workspace_id and t.status not in ('done', 'cancelled'))
    when 'approval_chains' then (select count(*) from approval_chains c where c.workspace_id = @workspace_id)
    when 'webhooks' then (select count(*) from webhooks w where w.workspace_id = @workspace_id)
end)::bigint;

-- name: PaymentListPaid :many
-- Those that have not run out, in the order in which they do.
select * from payments where workspace_id = @workspace_id and ends_at > @now::timestamptz order by ends_at;

-- name: PaymentListRequested :many
select * from payments where workspace_id = @workspace_id and status = 'requested' order by id;

-- name: PaymentCreate :one
insert into payments (id, reference, workspace_id, workspace_name, tier, months, amount, currency, instructions, requested_by, created_at)
values (@id, @reference, @workspace_id, @workspace_name, @tier, @months, @amount, @currency, @instructions, @requested_by, @now)
returning *;

-- name: PaymentGet :one
select * from payments where reference = @reference;

-- name: PaymentSettle :one
update payments set status = @status, settled_by = @settled_by, starts_at = @starts_at, ends_at = @ends_at where id = @id returning *;

-- name: PaymentListNewest :many
select * from payments where id < @before and (sqlc.narg(workspace_id)::uuid is null or workspace_id = sqlc.narg(workspace_id))
order by id desc limit @max_rows::int;
