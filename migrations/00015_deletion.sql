-- +goose Up

-- Deletes a workspace's rows from every table that has any, but the two records that outlive it.
-- It is one statement, so foreign keys are checked only once all have gone, and their order does not matter.
-- +goose StatementBegin
create function delete_workspace(workspace uuid) returns void language plpgsql as $$
begin
    execute (
        select 'with ' || string_agg(format('%I as (delete from %I where workspace_id = $1)', 'gone_' || c.relname, c.relname), ', ')
            || ' delete from workspaces where id = $1'
        from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attname = 'workspace_id'
        where c.relkind = 'r' and c.relnamespace = current_schema()::regnamespace and c.relname not in ('audit_entries', 'payments')
    ) using workspace;
end
$$;
-- +goose StatementEnd
