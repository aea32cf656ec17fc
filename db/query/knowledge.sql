-- name: TaskFilesAdd :exec
insert into task_files (workspace_id, path, task_id, completed_at)
select distinct @workspace_id::uuid, unnest(@paths::text[]), @task_id::bigint, @now::timestamptz
on conflict (workspace_id, path, task_id) do update set completed_at = excluded.completed_at;

-- name: TaskListCompletedWith :many
-- Those that had been claimed when some files were written, and have since been completed with all of them in their change.
select f.task_id from task_files f join tasks t on t.workspace_id = f.workspace_id and t.id = f.task_id
where f.workspace_id = @workspace_id and f.path = any (@paths::text[]) and f.completed_at >= @written_at::timestamptz
    and t.status in ('done', 'in_review')
    and exists (select from attempts a where a.workspace_id = f.workspace_id and a.task_id = f.task_id and a.started_at <= @written_at::timestamptz)
group by f.task_id having count(*) = cardinality(@paths::text[]) order by f.task_id;

-- name: TaskListByFile :many
-- The latest that changed a file, or any file in a folder. The character after a slash is 0.
with touching as (
    select f.task_id, max(f.completed_at) as completed_at from task_files f
    where f.workspace_id = @workspace_id and (f.path = @path::text or (f.path > @path::text || '/' and f.path < @path::text || '0'))
    group by f.task_id order by 2 desc, 1 desc limit @max_rows::int
)
select t.id, t.title, t.status, t.phase_id, ph.proposal_id, touching.completed_at::timestamptz as completed_at, coalesce((
    select left(a.message, 600) from attempts a
    where a.workspace_id = t.workspace_id and a.task_id = t.id and a.outcome = 'completed' order by a.number desc limit 1), '')::text as message
from touching
join tasks t on t.workspace_id = @workspace_id and t.id = touching.task_id
left join phases ph on ph.workspace_id = t.workspace_id and ph.id = t.phase_id
order by touching.completed_at desc, t.id desc;

-- name: KnowledgeListPlans :many
select k.kind, k.id, k.title, k.status, k.path, k.at from knowledge k
where k.workspace_id = @workspace_id
    and ((k.kind = 'design' and k.id = any (@phase_ids::bigint[])) or (k.kind = 'proposal' and k.id = any (@proposal_ids::bigint[])))
order by k.kind, k.id desc;

-- name: DecisionListBehind :many
select d.* from decisions d
where d.workspace_id = @workspace_id and d.status = 'answered' and d.kind <> 'consent' and (d.task_id = any (@task_ids::bigint[])
    or (d.task_id is null and (d.phase_id = any (@phase_ids::bigint[]) or d.proposal_id = any (@proposal_ids::bigint[]))))
order by d.id desc limit @max_rows::int;

-- name: KnowledgeSearch :many
-- Tasks have no index of words, which every claim would have to keep up. So stems are looked for as plain text,
-- and only the latest that have them are ranked. A word may lack its stem's last letter, as "retry" and "timing" do.
with wanted as materialized (
    select any_word_of(@text::text) as words,
        array(select '%' || regexp_replace(stem, '(?<=..)[ie]$', '') || '%' from unnest(tsvector_to_array(words_of(@text::text))) stem) as patterns
), latest as materialized (
    select k.workspace_id, k.kind, k.id, k.title, k.body, k.status, k.path, k.at from knowledge k, wanted w
    where k.workspace_id = any (@workspace_ids::uuid[]) and (@kind::text = '' or k.kind = @kind::text) and cardinality(w.patterns) > 0
        and case when @any_word::bool then k.title || ' ' || k.body ilike any (w.patterns) else k.title || ' ' || k.body ilike all (w.patterns) end
    order by k.at desc limit 1000
), scored as (
    select l.*, ts_rank(setweight(words_of(left(l.title, 1000)), 'A') || words_of(left(l.body, 2000)), w.words, 1) as score from latest l, wanted w
    union all
    select t.workspace_id, 'task', t.id, t.title, t.body, t.status, f.path, f.completed_at, 1
    from task_files f join tasks t on t.workspace_id = f.workspace_id and t.id = f.task_id
    where f.workspace_id = any (@workspace_ids::uuid[]) and f.path = @text::text and @kind::text in ('', 'task')
), best as (
    select * from (select distinct on (workspace_id, kind, id) * from scored order by workspace_id, kind, id, score desc) once
    -- With no score, its words are far down its text, in a script with no spaces, or only inside other words.
    where score > 0 or (not @any_word::bool and (length(body) > 2000 or octet_length(@text::text) > length(@text::text)))
    order by score desc, at desc limit @max_rows::int
)
select b.workspace_id::uuid as workspace_id, b.kind::text as kind, b.id::bigint as id, left(b.title, 600)::text as title, b.status::text as status,
    b.path::text as path, b.at::timestamptz as at, b.score::float8 as score,
    (case when b.kind in ('decision', 'memory') then left(b.body, 600)
        else ts_headline('english', left(b.body, 20000), w.words, 'StartSel="", StopSel="", MinWords=20, MaxWords=30') end)::text as excerpt
from best b, wanted w order by b.score desc, b.at desc, b.id desc;

-- name: KnowledgeFind :many
select f.kind, f.id, left(f.title, 300)::text as title, f.status from findables f
where f.workspace_id = @workspace_id and (@kind::text = '' or f.kind = @kind::text)
    and concat_ws(' ', f.id, f.alias, f.title, f.body) ilike all (@patterns::text[])
order by @text::text <> '' and (lower(f.id) in (lower(@text::text), 't-' || @text::text) or lower(f.alias) = lower(@text::text)) desc,
    starts_with(lower(f.id), lower(@text::text)) desc, concat_ws(' ', f.id, f.alias, f.title) ilike all (@patterns::text[]) desc,
    f.kind in ('channel', 'run'), f.status in ('done', 'cancelled'), f.at desc, f.id
limit @max_rows::int;
