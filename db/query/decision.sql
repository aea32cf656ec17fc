-- name: DecisionCreate :one
insert into decisions (workspace_id, id, question, answer, answered_by, relayed, proposal_id, created_at)
values (@workspace_id, @id, @question, @answer, @answered_by, @relayed, @proposal_id, @now)
returning *;

-- name: DecisionGet :one
select * from decisions where workspace_id = @workspace_id and id = @id;

-- name: DecisionListNewest :many
select * from decisions where workspace_id = @workspace_id and id < @before order by id desc limit @max_rows::int;
