-- name: MemoryCount :one
select count(*) from memories where workspace_id = @workspace_id;

-- name: MemoryGetByBody :one
select source, files from memories where workspace_id = @workspace_id and md5(body) = md5(@body::text);

-- name: MemorySave :one
-- One that says the same as another takes its place, under its id. Its files' extensions are no words of it.
insert into memories (workspace_id, id, body, source, task_id, files, digests, words, author, author_kind, created_at)
values (
    @workspace_id, @id, @body, @source,
    (select t.id from tasks t where t.workspace_id = @workspace_id and t.owner_id = sqlc.narg(session_id)::uuid and t.status = 'in_progress'),
    @files::text[], @digests::text[], memory_words(@body, @files::text[]),
    @author, @author_kind, @now
)
on conflict (workspace_id, md5(body)) do update set
    source = excluded.source, task_id = excluded.task_id, files = excluded.files, digests = excluded.digests, words = excluded.words,
    author = excluded.author, author_kind = excluded.author_kind, created_at = excluded.created_at
returning id;

-- name: MemoryListByIDs :many
-- In the order given. The task during which one was written reports its files as changed, and is no news to it.
select m.id, m.body, m.source, m.task_id, m.files, m.digests, m.author, m.author_kind, m.created_at, array(
    select distinct f.path from task_files f
    where f.workspace_id = m.workspace_id and f.path = any (m.files) and f.completed_at > m.created_at and f.task_id is distinct from m.task_id
)::text[] as changed
from memories m where m.workspace_id = @workspace_id and m.id = any (@ids::bigint[])
order by array_position(@ids::bigint[], m.id);

-- name: MemoryListIDs :many
select m.id from memories m
where m.workspace_id = @workspace_id and m.id < @before::bigint and (@unembedded::text = '' or not exists (
    select from memory_vectors v where v.workspace_id = m.workspace_id and v.memory_id = m.id and v.model = @unembedded::text))
order by m.id desc limit @max_rows::int;

-- name: MemoryListIDsByWords :many
-- Postgres finds no words in a script that has no spaces, so a text beyond ASCII is also looked for as it is.
with wanted as materialized (select any_word_of(@text::text) as words, octet_length(@text::text) > length(@text::text) as is_wide)
select m.id from memories m, wanted w
where m.workspace_id = @workspace_id and (m.words @@ w.words or (w.is_wide and strpos(m.body, @text::text) > 0))
order by ts_rank(m.words, w.words, 1) desc, m.id desc limit @max_rows::int;

-- name: MemoryListIDsByMeaning :one
select nearest_memories(@workspace_id::uuid, @model::text, @embedding::real[], @max_rows::int)::bigint[];

-- name: MemoryListIDsOfPath :many
select m.id from memories m
where m.workspace_id = @workspace_id and exists (select from unnest(m.files) file where file = @path::text or starts_with(file, @path::text || '/'))
order by m.id desc limit @max_rows::int;

-- name: MemorySetVector :execrows
insert into memory_vectors (workspace_id, memory_id, model, embedding)
select m.workspace_id, m.id, @model::text, @embedding::real[] from memories m where m.workspace_id = @workspace_id and m.id = @id for key share
on conflict (workspace_id, memory_id, model) do update set embedding = excluded.embedding;

-- name: MemoryDelete :execrows
delete from memories where workspace_id = @workspace_id and id = @id;
