-- name: ProposalSave :exec
insert into proposals (workspace_id, id, key, title, summary, context_action, actions, milestone_key, guide_revision, created_at)
values (@workspace_id, @id, @key, @title, @summary, @context_action, @actions, @milestone_key, @guide_revision, @now)
on conflict (workspace_id, id) do update set
    title = excluded.title, summary = excluded.summary, context_action = excluded.context_action,
    actions = excluded.actions, milestone_key = excluded.milestone_key;

-- name: ProposalFind :one
select * from proposal_summaries where workspace_id = @workspace_id and (id = @id or key = @key);

-- name: ProposalListNewest :many
select * from proposal_summaries
where workspace_id = @workspace_id and id < @before and @status::text in ('', status)
order by id desc limit @max_rows::int;

-- name: ProposalCount :many
select status, count(*) as proposals from proposal_summaries where workspace_id = @workspace_id group by status;

-- name: ProposalReject :exec
update proposals set rejection = @rejection::text, rejected_at = @now::timestamptz where workspace_id = @workspace_id and id = @id;

-- name: ContextChangeAdd :execrows
insert into context_changes (workspace_id, proposal_id, action, milestone_id, guide_revision, decision_id, created_at)
values (@workspace_id, @proposal_id, @action, @milestone_id, @guide_revision, @decision_id, @now)
on conflict do nothing;

-- name: ContextChangeList :many
select sqlc.embed(c), m.key as milestone_key
from context_changes c left join milestones m on m.workspace_id = c.workspace_id and m.id = c.milestone_id
where c.workspace_id = @workspace_id and c.proposal_id = any (@proposal_ids::bigint[])
order by c.created_at;
