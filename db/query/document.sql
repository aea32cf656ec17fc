-- name: DocumentHold :one
-- Returns its revision, which is 0 for a new one.
insert into documents (workspace_id, kind, key) values (@workspace_id, @kind, @key)
on conflict (workspace_id, kind, key) do update set revision = documents.revision
returning revision;

-- name: DocumentListKeys :many
select key from documents where workspace_id = @workspace_id and kind = @kind and starts_with(key, @prefix::text);

-- name: DocumentRevision :one
select coalesce(max(revision), 0)::int from documents where workspace_id = @workspace_id and kind = @kind and key = @key;

-- name: DocumentListPublished :many
select r.kind, r.key, r.number, r.paths, r.digest, coalesce(pr.id, ph.id, j.id, 0)::bigint as id,
    (pr.rejected_at is not null or coalesce(j.disabled, false))::bool as is_rejected,
    array(
        select e.digest from revisions e
        where e.workspace_id = d.workspace_id and e.kind = d.kind and e.key = d.key and e.number between d.revision - 20 and d.revision - 1
    )::text[] as earlier
from documents d
join revisions r on r.workspace_id = d.workspace_id and r.kind = d.kind and r.key = d.key and r.number = d.revision
left join proposals pr on pr.workspace_id = d.workspace_id and pr.kind = d.kind and pr.key = d.key
left join phases ph on ph.workspace_id = d.workspace_id and ph.kind = d.kind and ph.key = d.key
left join journeys j on j.workspace_id = d.workspace_id and j.kind = d.kind and j.key = d.key
where d.workspace_id = @workspace_id and (d.kind, d.key) > (@after_kind::text, @after_key::text)
order by d.kind, d.key limit @max_rows::int;

-- name: RevisionAdd :exec
with advanced as (
    update documents d set revision = @number where d.workspace_id = @workspace_id and d.kind = @kind and d.key = @key
)
insert into revisions (workspace_id, kind, key, number, title, paths, contents, digest, author, author_kind, created_at)
values (@workspace_id, @kind, @key, @number, @title, @paths, @contents, @digest, @author, @author_kind, @now);

-- name: RevisionGet :one
-- A number of 0 stands for the latest.
select * from revisions
where workspace_id = @workspace_id and kind = @kind and key = @key and @number::int in (0, number)
order by number desc limit 1;

-- name: RevisionListNewest :many
select number, title, author, author_kind, created_at from revisions
where workspace_id = @workspace_id and kind = @kind and key = @key and number < @before
order by number desc limit @max_rows::int;
