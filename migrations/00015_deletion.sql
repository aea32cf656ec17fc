-- +goose Up

create index workspaces_archived on workspaces (id) where is_archived;

-- Without these, each row that is deleted would be looked for among all of its workspace's rows in the table that refers to it.
create index task_sources_by_task on task_sources (workspace_id, task_id);
create index proofs_by_task_alone on proofs (workspace_id, task_id);
create index entries_by_author on entries (workspace_id, author_id);
create index tasks_by_owner on tasks (workspace_id, owner_id) where owner_id is not null;
create index dispatches_by_cause on dispatches (workspace_id, cause_id) where cause_id is not null;
create index dispatches_by_wake on dispatches (workspace_id, wake_id) where wake_id is not null;
create index usages_by_wake on usages (workspace_id, wake_id) where wake_id is not null;

-- Deletes a workspace's rows from every table that has any, but the two records that outlive it.
-- It is one statement, so foreign keys are checked only once all have gone, and their order does not matter.
-- +goose StatementBegin
create function delete_workspace(workspace uuid) returns void language plpgsql as $$
begin
    update payments set status = 'declined', settled_by = 'Sinaris' where workspace_id = workspace and status = 'requested';
    execute (
        select 'with ' || string_agg(format('%I as (delete from %I where workspace_id = $1)', 'gone_' || c.relname, c.relname), ', ')
            || ' delete from workspaces where id = $1'
        from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attname = 'workspace_id'
        where c.relkind = 'r' and c.relnamespace = current_schema()::regnamespace and c.relname not in ('audit_entries', 'payments')
    ) using workspace;
end
$$;
-- +goose StatementEnd
