-- name: MilestoneCreate :one
insert into milestones (workspace_id, id, key, title, description, source, proposal_id, created_at)
values (@workspace_id, @id, @key, @title, @description, @source, @proposal_id, @now)
returning *;

-- name: MilestoneUpdate :one
update milestones set title = @title, description = @description, source = @source, proposal_id = @proposal_id, revision = revision + 1
where workspace_id = @workspace_id and id = @id
returning *;

-- name: MilestoneFind :one
select * from milestones where workspace_id = @workspace_id and (id = @id or key = @key);

-- name: MilestoneList :many
select * from milestones where workspace_id = @workspace_id and id > @after order by id limit @max_rows::int;

-- name: MilestoneListUnended :many
-- Those with work left, or with no phase yet.
select m.* from milestones m
where m.workspace_id = @workspace_id
    and (not exists (select from phases p where p.workspace_id = m.workspace_id and p.milestone_id = m.id)
        or exists (
            select from phases p join phase_holders h on h.workspace_id = p.workspace_id and h.phase_id = p.id
            where p.workspace_id = m.workspace_id and p.milestone_id = m.id))
order by m.id limit @max_rows::int;

-- name: MilestoneRemoveUnused :many
-- Removes those of the guide's milestones that it no longer lists, if nothing was ever built on them.
delete from milestones m
where m.workspace_id = @workspace_id and m.source = 'guide' and m.key <> all (@listed::text[])
    and not exists (select from phases p where p.workspace_id = m.workspace_id and p.milestone_id = m.id)
    and not exists (select from proposals p where p.workspace_id = m.workspace_id and p.milestone_key = m.key)
    and not exists (select from journeys j where j.workspace_id = m.workspace_id and j.milestone_id = m.id)
    and not exists (select from context_changes c where c.workspace_id = m.workspace_id and c.milestone_id = m.id)
returning m.id, m.key;
