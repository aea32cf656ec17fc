-- +goose Up

-- A lane's tasks are the sum of its rows. Writers only add rows, so none waits for another, and a Hub folds them together now and then.
create table task_tallies (
    workspace_id uuid not null,
    lane text not null,
    tasks bigint not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

create index task_tallies_by_workspace on task_tallies (workspace_id);

-- A claim leaves a task queued, and so adds no row.
create function task_lane(queued boolean, status text) returns text language sql immutable
return case when queued then 'queued' else status end;

-- +goose StatementBegin
create function tally_new_tasks() returns trigger language plpgsql as $$
begin
    insert into task_tallies select workspace_id, task_lane(queued, status), count(*) from added group by 1, 2;
    return null;
end
$$;
-- +goose StatementEnd

-- +goose StatementBegin
create function tally_moved_task() returns trigger language plpgsql as $$
begin
    insert into task_tallies values (old.workspace_id, task_lane(old.queued, old.status), -1), (new.workspace_id, task_lane(new.queued, new.status), 1);
    return null;
end
$$;
-- +goose StatementEnd

create trigger tasks_are_tallied after insert on tasks referencing new table as added for each statement execute function tally_new_tasks();
create trigger moves_are_tallied after update on tasks for each row
when (old.queued <> new.queued or (not new.queued and old.status <> new.status)) execute function tally_moved_task();
