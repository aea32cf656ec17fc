-- name: SubscriptionStart :exec
insert into subscriptions (workspace_id, participant_id, channel_id)
select @workspace_id, unnest(@participants::uuid[]), @channel_id
on conflict (workspace_id, participant_id, channel_id) do update set has_left = false;

-- name: SubscriptionLeave :exec
update subscriptions set has_left = true where workspace_id = @workspace_id and channel_id = @channel_id and participant_id = any (@readers::uuid[]);

-- name: SubscriptionAdvance :exec
-- The caller holds the channel's row.
update subscriptions s set read_seq = @seq::bigint, seen = s.seen + (
    select count(*) from entries e
    where e.workspace_id = s.workspace_id and e.channel_id = s.channel_id and e.seq > s.read_seq and e.seq <= @seq::bigint
        and e.is_message and not e.erased and e.author_id <> s.participant_id)
where s.workspace_id = @workspace_id and s.channel_id = @channel_id and s.participant_id = any (@readers::uuid[]) and s.read_seq < @seq::bigint;

-- name: SubscriptionListUnread :many
-- Where a caller has several readers, as with a role, the one that is furthest behind counts.
select c.id, c.handle, c.title, c.last_seq, max(c.messages - s.seen)::bigint as count, min(s.read_seq)::bigint as read_seq
from subscriptions s join channels c on c.workspace_id = s.workspace_id and c.id = s.channel_id
where s.workspace_id = @workspace_id and s.participant_id = any (@readers::uuid[]) and not s.has_left and c.messages > s.seen and s.channel_id > @after
group by c.workspace_id, c.id order by c.id limit @max_rows::int;

-- name: SubscriptionGetPlace :one
select participant_id, seen, read_seq, has_left from subscriptions
where workspace_id = @workspace_id and channel_id = @channel_id and participant_id = any (@readers::uuid[]) order by has_left, seen limit 1;

-- name: SubscriptionListMembers :many
select p.id, p.kind, p.name, s.read_seq from subscriptions s join participants p on p.workspace_id = s.workspace_id and p.id = s.participant_id
where s.workspace_id = @workspace_id and s.channel_id = @channel_id and not s.has_left order by s.participant_id limit @max_rows::int;
