-- name: EntryAppend :many
select place::int, seq::bigint from append_entries(@records::jsonb);

-- name: EntryGet :one
select * from present_entries where workspace_id = @workspace_id and channel_id = @channel_id and seq = @seq;

-- name: EntryGetByID :one
select * from present_entries where workspace_id = @workspace_id and id = @id;

-- name: EntryListForward :many
-- EntryListBackward is the same but for its order. An empty list or text, and 0, filter nothing out.
select * from present_entries v
where v.workspace_id = @workspace_id and v.channel_id = @channel_id and v.seq > @after and v.seq < @before
    and (v.is_message or @everything::bool)
    and (@thread::bigint = 0 or v.root = @thread::bigint or v.seq = @thread::bigint)
    and (cardinality(@types::text[]) + cardinality(@prefixes::text[]) = 0 or v.type = any (@types::text[]) or v.type ^@ any (@prefixes::text[]))
    and not (v.type = any (@not_types::text[]) or v.type ^@ any (@not_prefixes::text[]))
    and (cardinality(@tags::text[]) = 0 or v.tags && @tags::text[]) and not v.tags && @not_tags::text[]
    and (cardinality(@authors::uuid[]) = 0 or v.author_id = any (@authors::uuid[])) and v.author_id <> all (@not_authors::uuid[])
    and (@words::text || @literal::text = '' or v.seq in (
        select w.seq from entry_wordings w where w.workspace_id = @workspace_id and w.channel_id = @channel_id
            and (@words::text = '' or to_tsvector('english', w.body) @@ websearch_to_tsquery('english', @words::text))
            and (@literal::text = '' or strpos(lower(w.body), lower(@literal::text)) > 0)))
order by v.seq limit @max_rows::int;

-- name: EntryListBackward :many
select * from present_entries v
where v.workspace_id = @workspace_id and v.channel_id = @channel_id and v.seq > @after and v.seq < @before
    and (v.is_message or @everything::bool)
    and (@thread::bigint = 0 or v.root = @thread::bigint or v.seq = @thread::bigint)
    and (cardinality(@types::text[]) + cardinality(@prefixes::text[]) = 0 or v.type = any (@types::text[]) or v.type ^@ any (@prefixes::text[]))
    and not (v.type = any (@not_types::text[]) or v.type ^@ any (@not_prefixes::text[]))
    and (cardinality(@tags::text[]) = 0 or v.tags && @tags::text[]) and not v.tags && @not_tags::text[]
    and (cardinality(@authors::uuid[]) = 0 or v.author_id = any (@authors::uuid[])) and v.author_id <> all (@not_authors::uuid[])
    and (@words::text || @literal::text = '' or v.seq in (
        select w.seq from entry_wordings w where w.workspace_id = @workspace_id and w.channel_id = @channel_id
            and (@words::text = '' or to_tsvector('english', w.body) @@ websearch_to_tsquery('english', @words::text))
            and (@literal::text = '' or strpos(lower(w.body), lower(@literal::text)) > 0)))
order by v.seq desc limit @max_rows::int;

-- name: EntrySearch :many
select sqlc.embed(v), c.handle from present_entries v join channels c on c.workspace_id = v.workspace_id and c.id = v.channel_id
where v.workspace_id = @workspace_id and (v.recorded_at, v.id) < (@before::timestamptz, @before_id::uuid)
    and (v.channel_id, v.seq) in (
        select w.channel_id, w.seq from entry_wordings w where w.workspace_id = @workspace_id
            and (@words::text = '' or to_tsvector('english', w.body) @@ websearch_to_tsquery('english', @words::text))
            and (@literal::text = '' or strpos(lower(w.body), lower(@literal::text)) > 0))
order by v.recorded_at desc, v.id desc limit @max_rows::int;

-- name: EntryHasWords :one
select numnode(websearch_to_tsquery('english', @words::text)) > 0;

-- name: EntryListPinned :many
select * from present_entries v
where v.workspace_id = @workspace_id and v.channel_id = @channel_id and v.seq = any (array(
    select m.seq from entry_marks m where m.workspace_id = @workspace_id and m.channel_id = @channel_id and m.pinned))
order by v.seq desc limit @max_rows::int;

-- name: EntryGetSummary :one
select * from present_entries
where workspace_id = @workspace_id and channel_id = @channel_id and type = 'sinaris.summary' and not erased and not retracted
order by seq desc limit 1;

-- name: EntryMark :exec
insert into entry_marks (workspace_id, channel_id, seq, edit_seq, tags, pinned, retracted)
values (@workspace_id, @channel_id, @seq, sqlc.narg(edit_seq), @tags, @pinned, @retracted)
on conflict (workspace_id, channel_id, seq) do update
    set edit_seq = excluded.edit_seq, tags = excluded.tags, pinned = excluded.pinned, retracted = excluded.retracted;

-- name: EntryHasData :one
select (data is not distinct from @data::jsonb)::bool from entries where workspace_id = @workspace_id and id = @id;

-- name: EntryErase :exec
-- Blanks an entry, its edits and marks, and a value that it gave a state; and takes it out of every count.
with blanked as (
    update entries e set erased = true, body = '', data = null, refs = '{}', tags = '{}'
    where e.workspace_id = @workspace_id and e.channel_id = @channel_id and not e.erased
        and (e.seq = @seq::bigint or (e.root = @root::bigint and e.parent = @seq::bigint and not e.is_message))
), valueless as (
    update channel_states t set value = null from entries x
    where x.workspace_id = @workspace_id and x.channel_id = @channel_id and x.seq = @seq::bigint and x.type = 'sinaris.state'
        and t.workspace_id = x.workspace_id and t.channel_id = x.channel_id and t.value = x.data -> 'value'
), uncounted as (
    update channels c set messages = c.messages - 1 where @is_message::bool and c.workspace_id = @workspace_id and c.id = @channel_id
)
update subscriptions s set seen = s.seen - 1
where @is_message::bool and s.workspace_id = @workspace_id and s.channel_id = @channel_id
    and (s.read_seq >= @seq::bigint or s.participant_id = @author_id);

-- name: EntryListKnown :many
select id from entries where workspace_id = @workspace_id and id = any (@ids::uuid[]);
