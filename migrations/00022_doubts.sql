-- +goose Up

-- Why a passing run shows less than it seems to. Proofs that are stored already have none, and so keep their label.
alter table proofs add column doubts jsonb not null default '[]' check (jsonb_typeof(doubts) = 'array');

-- A digest of the whole checkout that a run was on, where the fingerprint covers only the task's paths. A recheck skips a task by it.
alter table proofs add column content text not null default '';

create index proofs_doubted on proofs (workspace_id, task_id) where is_current and doubts <> '[]';
create index proofs_failing on proofs (workspace_id, task_id) where is_current and (exit_status <> 0 or timed_out);

-- The doubts of the proofs that count for a task's checks, in no order, or null if there are none.
-- It is in PL/pgSQL, which keeps its plan, because lists call it for each task that has criteria.
-- +goose StatementBegin
create function task_doubts(workspace uuid, task bigint, criteria jsonb) returns jsonb language plpgsql stable as $$
begin
    return (
        select jsonb_agg(distinct doubt) from proofs p, jsonb_array_elements(p.doubts) doubt
        where p.workspace_id = workspace and p.task_id = task and p.is_current and p.doubts <> '[]'
            and criteria @> jsonb_build_array(jsonb_build_object('check', p.command)));
end
$$;
-- +goose StatementEnd

-- Whether some doubts leave a task for a person alone to finish. A test keeps the codes the same as those of package proof.
create function doubts_hold(doubts jsonb) returns boolean language sql immutable parallel safe
return coalesce(
    doubts @? '$[*].code ? (@ == "masks_failure" || @ == "skips_tests" || @ == "no_test_ran" || @ == "changed_nothing" || @ == "only_passes_here")',
    false);

create or replace function task_assurance(workspace uuid, task bigint, criteria jsonb) returns text language sql stable
return (
    select case
        when count(*) = 0 or bool_or(p.id is null) then 'unproved'
        when bool_or(p.exit_status <> 0 or p.timed_out) then 'broken'
        when bool_or(p.doubts @? '$[*].code ? (@ != "changes_tests")') then 'weak'
        when bool_or(p.waiver <> '') then 'waived'
        else 'proved'
    end
    from jsonb_array_elements(criteria) c
    left join proofs p on p.workspace_id = workspace and p.task_id = task and p.is_current and md5(p.command) = md5(c ->> 'check')
    where c ->> 'check' <> ''
);

create or replace view task_summaries as
select
    t.workspace_id, t.id, t.title, t.status, t.priority, t.parent_id, t.labels, t.external_id,
    t.phase_id, t.key, (t.known_text is not null)::bool as flagged,
    (t.phase_id is not null and task_is_dropped(t.workspace_id, t.id))::bool as dropped,
    t.owner_id, s.alias as owner_alias, s.renewed_at as owner_renewed_at, t.reserved_for, t.reserved_at,
    coalesce((select r.alias from sessions r where r.workspace_id = t.workspace_id and r.id = t.reserved_for), '')::text as reserved_alias,
    case
        when t.status not in ('done', 'in_review') then ''
        when t.criteria = '[]' then 'unproved'
        else task_assurance(t.workspace_id, t.id, t.criteria)
    end::text as assurance,
    t.attempt, t.blocked, t.queued, t.revision, t.created_at, t.updated_at, t.status_changed_at,
    array(
        select d.depends_on_id from dependencies d
        where d.workspace_id = t.workspace_id and d.task_id = t.id order by d.depends_on_id
    )::bigint[] as depends_on,
    case when t.criteria <> '[]' then task_doubts(t.workspace_id, t.id, t.criteria) end::jsonb as doubts
from tasks t
left join sessions s on s.workspace_id = t.workspace_id and s.id = t.owner_id;

-- The done tasks that have a check which failed when it last ran.
create view broken_tasks as
select failing.workspace_id, t.id, failing.since
from (
    select p.workspace_id, p.task_id, min(p.created_at)::timestamptz as since from proofs p
    where p.is_current and (p.exit_status <> 0 or p.timed_out) group by p.workspace_id, p.task_id
) failing
cross join lateral (
    -- The limit keeps the planner from starting at the done tasks, of which there are many.
    select d.id from tasks d
    where d.workspace_id = failing.workspace_id and d.id = failing.task_id and d.status = 'done'
        and task_assurance(d.workspace_id, d.id, d.criteria) = 'broken'
    limit 1
) t;

-- As before, but an offer to review a task is stale once a doubt holds that task for a person.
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
            select from task_summaries t where t.workspace_id = d.workspace_id and t.id = d.task_id
                and (t.queued or (t.status = 'in_review' and not doubts_hold(t.doubts)))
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

-- A dispute asks whether a check is wrong. It holds the check, its last run, what is proposed instead, and the verdict.
alter table decisions
    add column dispute jsonb check (jsonb_typeof(dispute) = 'object'),
    drop constraint decisions_kind_check,
    add constraint decisions_kind_check check (kind in ('recorded', 'question', 'gap', 'consent', 'attempts', 'dispute')),
    add constraint decisions_dispute_has_its_kind check ((kind = 'dispute') = (dispute is not null));
