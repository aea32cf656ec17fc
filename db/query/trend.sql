-- name: TrendFirstDone :one
select status_changed_at from tasks
where workspace_id = @workspace_id and status = 'done' and status_changed_at > @since order by status_changed_at limit 1;

-- name: TrendCountDone :many
-- By equal parts of a span, which are numbered from 0.
select floor(extract(epoch from status_changed_at - @first::timestamptz) / @seconds::float8)::int as part, count(*) as tasks
from tasks where workspace_id = @workspace_id and status = 'done' and status_changed_at >= @first::timestamptz
group by 1;

-- name: TrendSumEffort :one
with effort as (
    select tried.working, tried.in_review, runs.passed, tried.stumbled or runs.failed as stumbled, (
        select sum(d.answered_at - d.created_at) from decisions d
        where d.workspace_id = t.workspace_id and d.task_id = t.id and d.kind <> 'consent') as waiting
    from tasks t
    cross join lateral (
        select sum(a.ended_at - a.started_at) as working, sum((a.review ->> 'created_at')::timestamptz - a.ended_at) as in_review,
            bool_or(a.outcome = 'failed' or coalesce(a.review ->> 'approved' = 'false', false)) as stumbled
        from attempts a where a.workspace_id = t.workspace_id and a.task_id = t.id) tried
    cross join lateral (
        select bool_or(p.exit_status = 0 and not p.timed_out) as passed, bool_or(p.exit_status <> 0 or p.timed_out) as failed
        from proofs p where p.workspace_id = t.workspace_id and p.task_id = t.id and p.purpose = 'verify') runs
    where t.workspace_id = @workspace_id and t.status = 'done' and t.status_changed_at > @since and t.attempt > 0
)
select coalesce(extract(epoch from sum(working)), 0)::bigint as working, coalesce(extract(epoch from sum(waiting)), 0)::bigint as waiting,
    coalesce(extract(epoch from sum(in_review)), 0)::bigint as in_review,
    count(*) filter (where passed) as checked, count(*) filter (where passed and not stumbled) as first_try
from effort;

-- name: TrendSumCost :many
-- Milestone 0 stands for the work that is in none.
select coalesce(m.id, 0)::bigint as milestone_id, coalesce(m.title, '')::text as title,
    sum(u.input_tokens + u.output_tokens)::bigint as tokens, round(sum(u.cost_usd)::numeric, 6)::float8 as cost_usd
from usages u
left join tasks t on t.workspace_id = u.workspace_id and t.id = u.task_id
left join phases p on p.workspace_id = t.workspace_id and p.id = t.phase_id
left join milestones m on m.workspace_id = p.workspace_id and m.id = p.milestone_id
where u.workspace_id = @workspace_id
group by m.id, m.title order by 4 desc, 3 desc, 1 limit @max_rows::int;
