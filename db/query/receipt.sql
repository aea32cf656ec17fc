-- name: ReceiptCreate :execrows
-- Waits for a twin request that has reached this point, and inserts nothing if the twin commits.
insert into receipts (user_id, key, workspace_id, request_digest, response, created_at)
values (@user_id, @key, @workspace_id, @request_digest, @response, @now)
on conflict do nothing;

-- name: ReceiptGet :one
select request_digest, response from receipts where user_id = @user_id and key = @key;

-- name: ReceiptPrune :exec
delete from receipts where created_at < @before;

-- name: ReceiptForget :exec
update receipts set response = 'null' where strpos(response::text, @text::text) > 0;
