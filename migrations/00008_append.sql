-- +goose Up

-- Whole appends, to any channels, in one statement: the seqs, the entries, their authors' subscriptions and their events.
-- It passes over those whose channel is locked by another transaction.
-- +goose StatementBegin
create function append_entries(records jsonb) returns table (place int, seq bigint) language plpgsql as $$
#variable_conflict use_column
begin
return query
with given as (
    select * from jsonb_to_recordset(records) as r(
        workspace_id uuid, channel_id uuid, id uuid, place int, author_id uuid, type text, is_message bool, parent bigint, root bigint,
        body text, data jsonb, refs text[], tags text[], mentions uuid[], created_at timestamptz, at timestamptz,
        event text, actor jsonb, task_id bigint, subject text, summary text)
), locked as (
    select t.workspace_id, t.channel_id, t.entries, t.messages, t.at, l.last_seq
    from (select g.workspace_id, g.channel_id, count(*) as entries, count(*) filter (where g.is_message) as messages, max(g.at) as at
          from given g group by g.workspace_id, g.channel_id) t
    cross join lateral (
        select c.last_seq from channels c where c.workspace_id = t.workspace_id and c.id = t.channel_id for no key update skip locked) l
), moved as (
    update channels c set last_seq = c.last_seq + locked.entries, messages = c.messages + locked.messages, moved_at = locked.at
    from locked
    where c.workspace_id = locked.workspace_id and c.id = locked.channel_id
        and c.workspace_id = any (array(select workspace_id from locked)) and c.id = any (array(select channel_id from locked))
), numbered as (
    select g.*, locked.last_seq + row_number() over (partition by g.workspace_id, g.channel_id order by g.place) as seq
    from given g join locked on locked.workspace_id = g.workspace_id and locked.channel_id = g.channel_id
), added as (
    insert into entries (workspace_id, id, channel_id, seq, author_id, type, is_message, parent, root, body, data, refs, tags, mentions, created_at, recorded_at)
    select n.workspace_id, n.id, n.channel_id, n.seq, n.author_id, n.type, n.is_message, n.parent, n.root, n.body, n.data, n.refs, n.tags, n.mentions, n.created_at, n.at
    from numbered n
), subscribed as (
    insert into subscriptions (workspace_id, participant_id, channel_id, seen)
    select n.workspace_id, n.author_id, n.channel_id, count(*) from numbered n where n.is_message group by n.workspace_id, n.author_id, n.channel_id
    on conflict (workspace_id, participant_id, channel_id) do update set seen = subscriptions.seen + excluded.seen, has_left = false
), recorded as (
    insert into outbox (workspace_id, actor, at, type, task_id, subject, summary, data)
    select n.workspace_id, n.actor, n.at, n.event, n.task_id, n.subject, n.summary,
        jsonb_build_object('channel_id', n.channel_id, 'seq', n.seq, 'entry_type', n.type)
    from numbered n where n.event is not null order by n.place
)
select n.place, n.seq from numbered n;
end
$$;
-- +goose StatementEnd
