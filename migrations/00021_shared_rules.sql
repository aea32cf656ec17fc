-- +goose Up

-- Whether nothing keeps a task from other sessions: neither its owner's last call nor a reservation is within one lease.
-- Either may be null. Each argument is used once, so Postgres inlines the call even when one is a subquery.
create function lease_has_lapsed(renewed_at timestamptz, reserved_at timestamptz, lapsed_before timestamptz)
returns boolean language sql immutable parallel safe
return coalesce(greatest(renewed_at, reserved_at) <= lapsed_before, true);

-- Whether a token lets its user in.
create function token_admits(t tokens, u users, at timestamptz)
returns boolean language sql immutable parallel safe
return t.revoked_at is null and not u.is_disabled and (t.expires_at is null or t.expires_at > at);

-- Why a dispatch is no longer worth delivering, or null.
create or replace function dispatch_staleness(d dispatches, at timestamptz, lapsed_before timestamptz) returns text language sql stable
return case
    when d.created_at < at - interval '7 days' then 'it waited for a week'
    when d.needs_task and not exists (
        select from tasks t where t.workspace_id = d.workspace_id and t.id = d.task_id
            and (t.status = 'in_progress' and t.owner_id = d.session_id or t.status = 'open' and t.reserved_for = d.session_id))
        then 'the task has moved on'
    when d.type = 'queue.auto_claim_available' then case
        when not (select s.auto_claim from sessions s where s.workspace_id = d.workspace_id and s.id = d.session_id) then 'auto-claim was turned off'
        when d.state = 'queued' and d.moved_at < at - interval '10 minutes' then 'the offer was not taken up in time'
        when not exists (
            select from task_summaries t where t.workspace_id = d.workspace_id and t.id = d.task_id and (t.queued or t.status = 'in_review')
                and lease_has_lapsed(case when t.queued then t.owner_renewed_at end, t.reserved_at, lapsed_before))
            then 'the task is no longer free'
        end
    when d.entry_id is not null then (
        select case
            when e.erased or e.retracted then 'the message was withdrawn'
            when e.seq <= (select u.read_seq from subscriptions u
                where u.workspace_id = d.workspace_id and u.participant_id = d.reader_id and u.channel_id = e.channel_id) then 'it has been read'
        end
        from present_entries e where e.workspace_id = d.workspace_id and e.id = d.entry_id)
end;
