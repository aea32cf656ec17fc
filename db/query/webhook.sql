-- name: WebhookCreate :one
insert into webhooks (workspace_id, id, url, secret, format, types, feed_seq, created_by, created_at)
values (@workspace_id, @id, @url, @secret, @format, @types, @feed_seq, @created_by, @now) returning *;

-- name: WebhookGet :one
select * from webhooks where workspace_id = @workspace_id and id = @id;

-- name: WebhookList :many
select * from webhooks where workspace_id = @workspace_id order by id;

-- name: WebhookRemove :exec
delete from webhooks where workspace_id = @workspace_id and id = @id;

-- name: WebhookFanOut :exec
-- Moves each webhook that is behind its feed on by some events, and adds a delivery for each that matches.
-- A test goes to the one webhook that it names, whatever its types.
with behind as (
    select w.workspace_id, w.id, w.types, w.feed_seq, least(head.seq, w.feed_seq + @most::bigint) as until
    from webhooks w, lateral (select max(e.seq) as seq from events e where e.workspace_id = w.workspace_id) head
    where head.seq > w.feed_seq
    for no key update of w skip locked
), moved as (
    update webhooks w set feed_seq = b.until from behind b where w.workspace_id = b.workspace_id and w.id = b.id
)
insert into deliveries (workspace_id, webhook_id, seq, due_at, updated_at)
select b.workspace_id, b.id, e.seq, @now::timestamptz, @now::timestamptz
from behind b join events e on e.workspace_id = b.workspace_id and e.seq > b.feed_seq and e.seq <= b.until
where case when e.type = 'webhook.tested' then e.subject = 'W-' || b.id
    else b.types = '{}' or b.types && array[e.type, split_part(e.type, '.', 1)] end;

-- name: DeliveryTakeNext :one
-- Takes the delivery that has been due the longest. It is due again at held_until, in case its Hub dies during the try.
with next as (
    select o.workspace_id, o.webhook_id, o.seq from deliveries o where o.status = 'pending' and o.due_at <= @now
    order by o.due_at, o.seq limit 1 for no key update skip locked
)
update deliveries d set due_at = @held_until
from next n
join webhooks w on w.workspace_id = n.workspace_id and w.id = n.webhook_id
join workspaces s on s.id = n.workspace_id
where d.workspace_id = n.workspace_id and d.webhook_id = n.webhook_id and d.seq = n.seq
returning sqlc.embed(w), s.name as workspace_name, d.seq, d.failures;

-- name: DeliveryPostpone :exec
update deliveries set due_at = @due_at where workspace_id = @workspace_id and webhook_id = @webhook_id and seq = @seq and status = 'pending';

-- name: DeliveryRecord :exec
update deliveries set status = @status, tries = tries + 1, failures = @failures, outcome = @outcome, due_at = @due_at, updated_at = @now
where workspace_id = @workspace_id and webhook_id = @webhook_id and seq = @seq and status = 'pending';

-- name: DeliveryRetryFailed :exec
-- One that is still pending keeps its schedule.
update deliveries set status = 'pending', updated_at = @now,
    failures = case status when 'failed' then 0 else failures end, due_at = case status when 'failed' then @now else due_at end
where workspace_id = @workspace_id and webhook_id = @webhook_id and status <> 'delivered';

-- name: DeliveryListNewest :many
select sqlc.embed(d), e.type from deliveries d join events e on e.workspace_id = d.workspace_id and e.seq = d.seq
where d.workspace_id = @workspace_id and d.webhook_id = @webhook_id and d.seq < @before order by d.seq desc limit @max_rows::int;

-- name: DeliveryPrune :exec
delete from deliveries where updated_at < @before and status <> 'pending';
