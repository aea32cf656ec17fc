-- name: UsageAdd :exec
insert into usages (workspace_id, session_id, task_id, wake_id, input_tokens, output_tokens, cached_tokens, cost_usd, created_at)
values (@workspace_id, @session_id, @task_id, @wake_id, @input_tokens, @output_tokens, @cached_tokens, @cost_usd, @now);

-- name: UsageSumSince :many
select session_id, sum(input_tokens + output_tokens)::bigint as tokens, sum(cost_usd)::float8 as cost_usd
from usages where workspace_id = @workspace_id and created_at > @since group by session_id;

-- name: UsageSumBySession :many
select u.session_id, s.alias, sum(u.input_tokens)::bigint as input_tokens, sum(u.output_tokens)::bigint as output_tokens,
    sum(u.cached_tokens)::bigint as cached_tokens, round(sum(u.cost_usd)::numeric, 6)::float8 as cost_usd
from usages u join sessions s on s.workspace_id = u.workspace_id and s.id = u.session_id
where u.workspace_id = @workspace_id and u.session_id > @after and (sqlc.narg(ids)::uuid[] is null or u.session_id = any (sqlc.narg(ids)::uuid[]))
group by u.session_id, s.alias order by u.session_id limit @max_rows::int;

-- name: UsageSumByTask :many
select t.id, t.title, sum(u.input_tokens)::bigint as input_tokens, sum(u.output_tokens)::bigint as output_tokens,
    sum(u.cached_tokens)::bigint as cached_tokens, round(sum(u.cost_usd)::numeric, 6)::float8 as cost_usd
from usages u join tasks t on t.workspace_id = u.workspace_id and t.id = u.task_id
where u.workspace_id = @workspace_id and u.task_id > @after::bigint
group by t.id, t.title order by t.id limit @max_rows::int;

-- name: AttemptListSince :many
select a.session_id, a.task_id, t.title, a.outcome, a.started_at, a.ended_at
from attempts a join tasks t on t.workspace_id = a.workspace_id and t.id = a.task_id
where a.workspace_id = @workspace_id and a.session_id = any (@ids::uuid[]) and (a.ended_at is null or a.ended_at > @since::timestamptz)
order by a.started_at desc limit @max_rows::int;
