-- name: ParticipantRegister :exec
insert into participants (workspace_id, id, key, kind, name, created_at)
values (@workspace_id, @id, @key, @kind, @name, @now)
on conflict do nothing;

-- name: ParticipantRename :exec
update participants set name = @name where workspace_id = @workspace_id and id = @id;

-- name: ChannelCreate :execrows
insert into channels (workspace_id, id, subject, handle, kind, last_seq, created_at)
values (@workspace_id, @id, @subject, @handle, 'work', 1, @now)
on conflict do nothing;

-- name: ChannelAdvance :one
update channels set last_seq = last_seq + 1 where workspace_id = @workspace_id and id = @id returning last_seq;

-- name: EntryCreate :exec
insert into entries (workspace_id, id, channel_id, seq, author_id, type, body, created_at, recorded_at)
values (@workspace_id, @id, @channel_id, @seq, @author_id, @type, @body, @now, @now);

-- name: EntryListNewest :many
select e.id, e.seq, e.type, e.body, e.created_at, e.author_id, p.kind as author_kind, p.name as author_name
from entries e
join participants p on p.workspace_id = e.workspace_id and p.id = e.author_id
where e.workspace_id = @workspace_id and e.channel_id = @channel_id and e.type = @type and e.seq < @before
order by e.seq desc limit @max_rows::int;
