-- +goose Up

-- For each part of a task that an agent wrote and no person has approved, that agent's session, or its token if it had none.
-- A part that is not here, as in every task from before this column, is someone else's to every agent.
alter table tasks add column drafters jsonb check (jsonb_typeof(drafters) = 'object');
