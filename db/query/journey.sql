-- name: JourneySave :one
insert into journeys (workspace_id, id, key, title, revision, path, required, milestone_id, checkpoints, created_at)
values (@workspace_id, @id, @key, @title, @revision, @path, @required, @milestone_id, @checkpoints, @now)
on conflict (workspace_id, id) do update set
    title = excluded.title, revision = excluded.revision, path = excluded.path, required = excluded.required,
    milestone_id = excluded.milestone_id, checkpoints = excluded.checkpoints
returning *;

-- name: JourneySetDisabled :exec
update journeys set disabled = @disabled where workspace_id = @workspace_id and id = @id;

-- name: JourneyFind :one
select * from journeys where workspace_id = @workspace_id and (id = @id or key = @key);

-- name: JourneyList :many
-- With a milestone: its own, and those of none.
select * from journeys
where workspace_id = @workspace_id and id > @after
    and (sqlc.narg(milestone_id)::bigint is null or milestone_id is null or milestone_id = sqlc.narg(milestone_id))
order by id limit @max_rows::int;

-- name: RunCreate :exec
insert into journey_runs (
    workspace_id, id, journey_id, revision, status, commit, branch, is_dirty, fingerprint, checkpoints, author, user_id, session_id, started_at, touched_at
) values (
    @workspace_id, @id, @journey_id, @revision, 'running', @commit, @branch, @is_dirty, @fingerprint, @checkpoints, @author, @user_id, @session_id, @now, @now
);

-- name: RunLock :exec
-- A run, and those that wait for the same sign-off.
select from journey_runs own
join journey_runs r on r.workspace_id = own.workspace_id and r.journey_id = own.journey_id and r.fingerprint = own.fingerprint and r.revision = own.revision
where own.workspace_id = @workspace_id and own.id = @id and (r.id = own.id or r.status = 'awaiting_review')
order by r.id for no key update of r;

-- name: RunGet :one
select sqlc.embed(s), r.checkpoints from journey_run_summaries s join journey_runs r on r.workspace_id = s.workspace_id and r.id = s.id
where s.workspace_id = @workspace_id and s.id = @id;

-- name: RunUpdate :exec
update journey_runs set
    status = @status, has_failed = @has_failed, checkpoints = @checkpoints, commit = @commit, branch = @branch, is_dirty = @is_dirty,
    fingerprint = @fingerprint, touched_at = @now, ended_at = case when @status <> 'running' then @now::timestamptz end,
    decided_at = case
        when @has_failed and not has_failed then @now::timestamptz
        when @has_failed or @status in ('passed', 'awaiting_review') then coalesce(decided_at, @now::timestamptz) end
where workspace_id = @workspace_id and id = @id;

-- name: RunList :many
select * from journey_run_summaries
where workspace_id = @workspace_id and id < @before and (sqlc.narg(journey_id)::bigint is null or journey_id = sqlc.narg(journey_id))
order by id desc limit @max_rows::int;

-- name: RunListRecent :many
-- The latest of each journey, newest first.
select s.* from unnest(@ids::bigint[]) as given (id)
join journey_run_summaries s on s.workspace_id = @workspace_id and s.id = any (array(
    select r.id from journey_runs r where r.workspace_id = @workspace_id and r.journey_id = given.id order by r.id desc limit @max_rows::int))
order by s.id desc;

-- name: RunListDeciding :many
-- For each journey, the latest run of its present revision that has come to a verdict on some content.
select s.* from journeys j
join journey_run_summaries s on s.workspace_id = j.workspace_id and s.id = (
    select r.id from journey_runs r
    where r.workspace_id = j.workspace_id and r.journey_id = j.id and r.fingerprint = @fingerprint and r.revision = j.revision and r.decided_at is not null
    order by r.decided_at desc, r.id desc limit 1)
where j.workspace_id = @workspace_id and j.id = any (@ids::bigint[]);

-- name: RunListSameContent :many
select id, checkpoints from journey_runs
where workspace_id = @workspace_id and journey_id = @journey_id and fingerprint = @fingerprint and revision = @revision and id <> @id
order by id desc limit @max_rows::int;

-- name: RunListAwaiting :many
select id from journey_runs
where workspace_id = @workspace_id and journey_id = @journey_id and fingerprint = @fingerprint and revision = @revision and status = 'awaiting_review'
order by id;

-- name: RunListAwaited :many
-- The sign-offs that still count: for an enabled journey's present revision, on the content of its last verdict or that was reported
-- last, with no waiver. Runs that wait for the same one go by the first of them.
select first.id, r.journey_id, first.touched_at, j.title, j.required
from journey_runs r
join journeys j on j.workspace_id = r.workspace_id and j.id = r.journey_id
join reported_contents c on c.workspace_id = r.workspace_id
cross join lateral (
    select f.id, f.touched_at from journey_runs f
    where f.workspace_id = r.workspace_id and f.journey_id = r.journey_id and f.fingerprint = r.fingerprint and f.revision = r.revision
        and f.status = 'awaiting_review'
    order by f.id limit 1) first
where r.workspace_id = @workspace_id and r.status = 'awaiting_review' and r.revision = j.revision and not j.disabled
    and not exists (
        select from journey_runs l
        where l.workspace_id = r.workspace_id and l.journey_id = r.journey_id and l.revision = r.revision
            and (l.decided_at, l.id) > (r.decided_at, r.id) and (l.fingerprint = r.fingerprint or r.fingerprint <> c.fingerprint))
    and not exists (
        select from journey_waivers w
        where w.workspace_id = r.workspace_id and w.journey_id = r.journey_id and w.fingerprint = r.fingerprint and w.revision = r.revision)
order by first.id limit @max_rows::int;

-- name: EvidenceAdd :exec
insert into evidence (workspace_id, id, run_id, checkpoint, name, media_type, content, author, created_at)
values (@workspace_id, @id, @run_id, @checkpoint, @name, @media_type, @content, @author, @now);

-- name: EvidenceList :many
select id, run_id, checkpoint, name, media_type, octet_length(content)::bigint as size, author from evidence
where workspace_id = @workspace_id and run_id = any (@run_ids::bigint[]) order by id;

-- name: EvidenceGet :one
select * from evidence where workspace_id = @workspace_id and id = @id;

-- name: WaiverSave :exec
insert into journey_waivers (workspace_id, journey_id, fingerprint, revision, reason, author, created_at)
values (@workspace_id, @journey_id, @fingerprint, @revision, @reason, @author, @now)
on conflict (workspace_id, journey_id, fingerprint) do update set
    revision = excluded.revision, reason = excluded.reason, author = excluded.author, created_at = excluded.created_at;

-- name: WaiverRemove :execrows
delete from journey_waivers where workspace_id = @workspace_id and journey_id = @journey_id and fingerprint = @fingerprint;

-- name: WaiverList :many
select w.* from journey_waivers w join journeys j on j.workspace_id = w.workspace_id and j.id = w.journey_id and j.revision = w.revision
where w.workspace_id = @workspace_id and w.fingerprint = @fingerprint;

-- name: RepairSave :exec
insert into journey_repairs (workspace_id, journey_id, checkpoint, task_id) values (@workspace_id, @journey_id, @checkpoint, @task_id)
on conflict (workspace_id, journey_id, checkpoint) do update set task_id = excluded.task_id;

-- name: RepairList :many
-- A task that had ended before a run began did not mend what that run found.
select r.checkpoint, r.task_id from journey_repairs r join tasks t on t.workspace_id = r.workspace_id and t.id = r.task_id
where r.workspace_id = @workspace_id and r.journey_id = @journey_id and (t.status not in ('done', 'cancelled') or t.status_changed_at > @started_at);

-- name: ContentReport :one
-- Returns whether the content is another than the last.
with earlier as (select c.fingerprint from reported_contents c where c.workspace_id = @workspace_id)
insert into reported_contents (workspace_id, commit, branch, is_dirty, fingerprint, author, reported_at)
values (@workspace_id, @commit, @branch, @is_dirty, @fingerprint, @author, @now)
on conflict (workspace_id) do update set
    commit = excluded.commit, branch = excluded.branch, is_dirty = excluded.is_dirty, fingerprint = excluded.fingerprint,
    author = excluded.author, reported_at = excluded.reported_at
returning ((select e.fingerprint from earlier e) is distinct from reported_contents.fingerprint)::bool;

-- name: ContentGet :one
select * from reported_contents where workspace_id = @workspace_id;

-- name: TaskListOfMilestone :many
select s.* from phases p join task_summaries s on s.workspace_id = p.workspace_id and s.phase_id = p.id
where p.workspace_id = @workspace_id and p.milestone_id = @milestone_id and s.status <> 'cancelled'
order by p.rank, p.id, s.id;

-- name: TaskListDelivered :many
-- The tasks of a milestone; or with none, all that are planned, and those that were done here with no plan.
select sqlc.embed(s), t.criteria, a.change, a.review,
    coalesce((select w.alias from sessions w where w.workspace_id = a.workspace_id and w.id = a.session_id), '')::text as worker
from tasks t
join task_summaries s on s.workspace_id = t.workspace_id and s.id = t.id
left join phases p on p.workspace_id = t.workspace_id and p.id = t.phase_id
left join attempts a on a.workspace_id = t.workspace_id and a.task_id = t.id and a.number = t.attempt
where t.workspace_id = @workspace_id and t.status <> 'cancelled' and case
    when sqlc.narg(milestone_id)::bigint is not null then p.milestone_id = sqlc.narg(milestone_id)
    else t.phase_id is not null or (t.status = 'done' and t.attempt > 0) end
order by p.milestone_id, p.rank, p.id, t.id limit @max_rows::int;

-- name: PhaseListTraced :many
select p.id, p.title, p.milestone_id, m.title as milestone_title, d.revision, r.paths[1]::text as path, r.author,
    p.proposal_id, coalesce(pr.title, '')::text as proposal_title, coalesce(pr.summary, '')::text as proposal_summary
from phases p
join milestones m on m.workspace_id = p.workspace_id and m.id = p.milestone_id
join documents d on d.workspace_id = p.workspace_id and d.kind = p.kind and d.key = p.key
join revisions r on r.workspace_id = d.workspace_id and r.kind = d.kind and r.key = d.key and r.number = d.revision
left join proposals pr on pr.workspace_id = p.workspace_id and pr.id = p.proposal_id
where p.workspace_id = @workspace_id and p.id = any (@ids::bigint[]);
