-- name: PhaseSave :exec
insert into phases (workspace_id, id, key, title, milestone_id, proposal_id, position, pinned, created_at)
values (@workspace_id, @id, @key, @title, @milestone_id, @proposal_id, @position, @pinned, @now)
on conflict (workspace_id, id) do update set
    title = excluded.title, milestone_id = excluded.milestone_id, proposal_id = excluded.proposal_id,
    position = excluded.position, pinned = excluded.pinned;

-- name: PhaseFind :one
select * from phases where workspace_id = @workspace_id and (id = @id or key = @key);

-- name: PhaseListOfMilestone :many
select * from phases where workspace_id = @workspace_id and milestone_id = @milestone_id order by rank, id;

-- name: PhaseList :many
-- In the order that they run. A null filter matches all.
select sqlc.embed(p), d.revision, r.paths[1]::text as path, r.created_at as updated_at,
    coalesce(phase_awaited(p.workspace_id, p.id), 0)::bigint as awaited_id
from phases p
join documents d on d.workspace_id = p.workspace_id and d.kind = p.kind and d.key = p.key
join revisions r on r.workspace_id = d.workspace_id and r.kind = d.kind and r.key = d.key and r.number = d.revision
where p.workspace_id = @workspace_id
    and (p.milestone_id, p.rank, p.id) > (@after_milestone_id::bigint, @after_rank::int, @after_id::bigint)
    and (sqlc.narg(id)::bigint is null or p.id = sqlc.narg(id))
    and (sqlc.narg(proposal_id)::bigint is null or p.proposal_id = sqlc.narg(proposal_id))
    and (sqlc.narg(milestone_ids)::bigint[] is null or p.milestone_id = any (sqlc.narg(milestone_ids)::bigint[]))
order by p.milestone_id, p.rank, p.id limit sqlc.narg(max_rows)::int;

-- name: PhaseListNames :many
-- The newest milestones' phases, in the order that they run.
select p.id, p.title, m.id as milestone_id, m.title as milestone_title
from phases p join milestones m on m.workspace_id = p.workspace_id and m.id = p.milestone_id
where p.workspace_id = @workspace_id
order by m.id desc, p.rank, p.id limit @max_rows::int;
