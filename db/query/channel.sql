-- name: ChannelCreate :execrows
insert into channels (workspace_id, id, handle, subject, owner_id, anchor_id, title, purpose, moved_at, created_at)
values (@workspace_id, @id, @handle, @subject, sqlc.narg(owner_id), sqlc.narg(anchor_id), @title, @purpose, @now, @now)
on conflict do nothing;

-- name: ChannelGet :one
select * from channels where workspace_id = @workspace_id and id = @id;

-- name: ChannelGetLocked :one
select * from channels where workspace_id = @workspace_id and id = @id for no key update;

-- name: ChannelGetByName :one
select c.* from channels c
where c.workspace_id = @workspace_id
    and c.id = (select n.channel_id from channel_names n where n.workspace_id = @workspace_id and n.name = @name);

-- name: ChannelUpdate :exec
update channels set handle = @handle, title = @title, purpose = @purpose, lifecycle = @lifecycle, refs = @refs
where workspace_id = @workspace_id and id = @id;

-- name: ChannelNameTake :one
-- Returns the channel that has the name afterwards.
insert into channel_names (workspace_id, name, is_key, channel_id) values (@workspace_id, @name, @is_key, @channel_id)
on conflict (workspace_id, name) do update
    set is_key = channel_names.is_key or (excluded.is_key and excluded.channel_id = channel_names.channel_id)
returning channel_id;

-- name: ChannelNameList :many
select name, is_key from channel_names where workspace_id = @workspace_id and channel_id = @channel_id order by name;

-- name: ChannelList :many
select * from channels
where workspace_id = @workspace_id and (moved_at, id) < (@before::timestamptz, @before_id::uuid)
    and (@lifecycle::text = '' or lifecycle = @lifecycle::text)
order by moved_at desc, id desc limit @max_rows::int;

-- name: ChannelListAfter :many
select id, handle, last_seq from channels where workspace_id = @workspace_id and id > @after order by id limit @max_rows::int;

-- name: ChannelListMoved :many
select c.id, c.handle, c.last_seq from channels c
where c.workspace_id = @workspace_id and c.id in (
    select (e.data ->> 'channel_id')::uuid from events e where e.workspace_id = @workspace_id and e.seq > @after and e.seq <= @until)
order by c.id;

-- name: ChannelListChildren :many
select c.* from channels c join entries a on a.workspace_id = c.workspace_id and a.id = c.anchor_id
where c.workspace_id = @workspace_id and a.channel_id = @channel_id order by a.seq limit @max_rows::int;

-- name: ChannelSubjectTitle :one
select title from (
    select t.title from tasks t where @prefix::text = 'T' and t.workspace_id = @workspace_id and t.id = @id
    union all select p.title from proposals p where @prefix::text = 'P' and p.workspace_id = @workspace_id and p.id = @id
    union all select h.title from phases h where @prefix::text = 'PH' and h.workspace_id = @workspace_id and h.id = @id
    union all select m.title from milestones m where @prefix::text = 'M' and m.workspace_id = @workspace_id and m.id = @id
    union all select j.title from journeys j where @prefix::text = 'J' and j.workspace_id = @workspace_id and j.id = @id
    union all select left(d.question, 200) from decisions d where @prefix::text = 'D' and d.workspace_id = @workspace_id and d.id = @id
) titles;

-- name: StateSave :exec
insert into channel_states (workspace_id, channel_id, key, kind, is_open, waits_on, about, value, seq)
values (@workspace_id, @channel_id, @key, @kind, @is_open, sqlc.narg(waits_on), sqlc.narg(about), @value, @seq)
on conflict (workspace_id, channel_id, key) do update
    set kind = excluded.kind, is_open = excluded.is_open, waits_on = excluded.waits_on, about = excluded.about, value = excluded.value, seq = excluded.seq;

-- name: StateList :many
select sqlc.embed(s), c.handle, p.kind as participant_kind, p.name as participant_name
from channel_states s
join channels c on c.workspace_id = s.workspace_id and c.id = s.channel_id
left join participants p on p.workspace_id = s.workspace_id and p.id = s.waits_on
where s.workspace_id = @workspace_id and (s.is_open or @resolved_too::bool) and (s.channel_id, s.key) > (@after::uuid, @after_key::text)
    and (sqlc.narg(channel_id)::uuid is null or s.channel_id = sqlc.narg(channel_id)) and (@key::text = '' or s.key = @key::text)
order by s.channel_id, s.key limit @max_rows::int;

-- name: ViewSave :exec
insert into channel_views (workspace_id, channel_id, name, filter) values (@workspace_id, @channel_id, @name, @filter)
on conflict (workspace_id, channel_id, name) do update set filter = excluded.filter;

-- name: ViewDelete :exec
delete from channel_views where workspace_id = @workspace_id and channel_id = @channel_id and name = @name;

-- name: ViewList :many
select name, filter from channel_views where workspace_id = @workspace_id and channel_id = @channel_id order by name;

-- name: ChannelSubjectListLast :many
select 'T'::text as prefix, coalesce(max(t.id), 0)::bigint as last from tasks t where t.workspace_id = @workspace_id
union all select 'P', coalesce(max(p.id), 0) from proposals p where p.workspace_id = @workspace_id
union all select 'PH', coalesce(max(h.id), 0) from phases h where h.workspace_id = @workspace_id
union all select 'M', coalesce(max(m.id), 0) from milestones m where m.workspace_id = @workspace_id
union all select 'J', coalesce(max(j.id), 0) from journeys j where j.workspace_id = @workspace_id
union all select 'D', coalesce(max(d.id), 0) from decisions d where d.workspace_id = @workspace_id;
