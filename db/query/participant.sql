-- name: ParticipantRegister :exec
insert into participants (workspace_id, id, key, kind, name, registrar_id, created_at)
values (@workspace_id, @id, @key, @kind, @name, @registrar_id, @now)
on conflict do nothing;

-- name: ParticipantRevive :exec
update participants set retired = false, name = @name,
    former_names = case when name = @name then former_names else (lower(name) || former_names)[1:20] end
where workspace_id = @workspace_id and id = @id;

-- name: ParticipantRetire :exec
update participants set retired = true, held_by = null where workspace_id = @workspace_id and id = @id;

-- name: ParticipantGet :one
select * from participants where workspace_id = @workspace_id and id = @id;

-- name: ParticipantHold :exec
update participants set held_by = sqlc.narg(held_by) where workspace_id = @workspace_id and id = @id;

-- name: ParticipantListNamed :many
select * from participants
where workspace_id = @workspace_id and lower(name) = lower(@name::text) and not retired order by created_at, id limit 20;

-- name: ParticipantListOtherwiseNamed :many
-- Those whose id, former name or address channel's handle it is.
select * from participants p
where p.workspace_id = @workspace_id and not p.retired and (
    p.id::text = lower(@name::text) or lower(@name::text) = any (p.former_names) or p.id = (
        select c.owner_id from channel_names n join channels c on c.workspace_id = n.workspace_id and c.id = n.channel_id
        where n.workspace_id = @workspace_id and n.name = @name::text))
order by p.created_at, p.id limit 20;

-- name: ParticipantList :many
select * from participants where workspace_id = @workspace_id and id > @after order by id limit @max_rows::int;

-- name: ParticipantListHeld :many
select id from participants where workspace_id = @workspace_id and held_by = @session_id::uuid order by id;

-- name: ParticipantListIDs :many
select id from participants where workspace_id = @workspace_id and not retired;
