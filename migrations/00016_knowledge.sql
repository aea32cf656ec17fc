-- +goose Up

-- The files that each task's completions changed.
create table task_files (
    workspace_id uuid not null,
    -- In byte order, so that a folder is a range.
    path text collate "C" not null,
    task_id bigint not null,
    completed_at timestamptz not null,
    primary key (workspace_id, path, task_id),
    foreign key (workspace_id, task_id) references tasks
);
create index task_files_by_task on task_files (workspace_id, task_id);

-- Postgres would take a path or a name from code for one word. This gives its parts, and a camelCase name whole too.
-- +goose StatementBegin
create function words_of(prose text) returns tsvector language sql immutable strict
return to_tsvector('english', regexp_replace(
    regexp_replace(prose, '\m([A-Za-z][a-z0-9]+)([A-Z][a-z0-9]+)([A-Z][a-z0-9]+)?([A-Z][a-z0-9]+)?', '\1 \2 \3 \4 \&', 'g'),
    '[!-/:-@[-`{-~]+', ' ', 'g'));
-- +goose StatementEnd

create function any_word_of(prose text) returns tsquery language sql immutable strict
return array_to_string(tsvector_to_array(words_of(prose)), ' | ')::tsquery;

-- An extension would match every memory about that language.
create function memory_words(body text, files text[]) returns tsvector language sql stable strict
return words_of(body || ' ' || regexp_replace(array_to_string(files, ' '), '\.\w+( |$)', ' ', 'g'));

create table memories (
    workspace_id uuid not null references workspaces,
    id bigint not null check (id >= 1),
    body text not null check (body <> ''),
    source text not null,
    -- The task that its author was working on.
    task_id bigint,
    files text[] not null,
    -- Of each file's content when it was written, or empty where that is not known.
    digests text[] not null check (cardinality(digests) = cardinality(files)),
    -- Those of its body and its files' paths.
    words tsvector not null,
    author text not null,
    author_kind text not null check (author_kind in ('person', 'agent')),
    created_at timestamptz not null,
    primary key (workspace_id, id),
    foreign key (workspace_id, task_id) references tasks
);
create unique index memories_by_body on memories (workspace_id, md5(body));
create index memories_by_task on memories (workspace_id, task_id) where task_id is not null;

-- Clients make these. The type is not pgvector's, so a backup restores into a database that lacks it.
create table memory_vectors (
    workspace_id uuid not null,
    memory_id bigint not null,
    model text not null,
    embedding real[] not null,
    primary key (workspace_id, memory_id, model),
    foreign key (workspace_id, memory_id) references memories on delete cascade
);

-- +goose StatementBegin
do $$
begin
    create extension if not exists vector;
exception when others then
    raise notice 'pgvector is not used: %', sqlerrm;
end
$$;
-- +goose StatementEnd

-- Nearest first, or none without pgvector, which is looked for at each call and so can be added later.
-- +goose StatementBegin
create function nearest_memories(workspace uuid, wanted_model text, wanted real[], most integer) returns bigint[] language plpgsql stable as $$
begin
    if to_regtype('vector') is null then
        return '{}';
    end if;
    return array(
        with comparable as materialized (
            select v.memory_id, v.embedding::vector <=> wanted::vector as distance from memory_vectors v
            where v.workspace_id = workspace and v.model = wanted_model and cardinality(v.embedding) = cardinality(wanted)
        )
        select memory_id from comparable where distance < 0.8 order by distance, memory_id limit most);
end
$$;
-- +goose StatementEnd

-- All that a search of knowledge covers.
create view knowledge as
select t.workspace_id, 'task'::text as kind, t.id, t.title, t.body, t.status, ''::text as path, t.updated_at as at from tasks t
union all
select r.workspace_id, case r.kind when 'phase' then 'design' else r.kind end, coalesce(ph.id, p.id), r.title, r.contents[1],
    case when p.rejection is null then '' else 'rejected' end, r.paths[1], r.created_at
from documents d
join revisions r on (r.workspace_id, r.kind, r.key, r.number) = (d.workspace_id, d.kind, d.key, d.revision)
left join phases ph on (ph.workspace_id, ph.kind, ph.key) = (d.workspace_id, d.kind, d.key)
left join proposals p on (p.workspace_id, p.kind, p.key) = (d.workspace_id, d.kind, d.key)
where d.kind in ('phase', 'proposal')
union all
select d.workspace_id, 'decision', d.id, d.question, d.answer, '', '', d.answered_at from decisions d where d.status = 'answered' and d.kind <> 'consent'
union all
select m.workspace_id, 'memory', m.id, '', m.body, '', '', m.created_at from memories m;
