-- name: ProofListCurrent :many
select * from proofs where workspace_id = @workspace_id and task_id = any (@task_ids::bigint[]) and is_current;

-- name: ProofListLastPassed :many
-- The last passing run of each of a task's checks, and the last that had a fingerprint.
(select distinct on (p.command) p.command, p.doubts, false as is_of_fingerprint from proofs p
 where p.workspace_id = @workspace_id and p.task_id = @task_id and p.purpose <> 'waiver' and p.exit_status = 0 and not p.timed_out
 order by p.command, p.id desc)
union all
(select distinct on (p.command) p.command, p.doubts, true from proofs p
 where p.workspace_id = @workspace_id and p.task_id = @task_id and p.fingerprint = @fingerprint and p.exit_status = 0 and not p.timed_out
 order by p.command, p.id desc);

-- name: ProofRetire :exec
-- Of one check, or of all the task's.
update proofs set is_current = false
where workspace_id = @workspace_id and task_id = @task_id and is_current and command = coalesce(sqlc.narg(command), command);

-- name: ProofAdd :one
insert into proofs (
    workspace_id, task_id, command, purpose, waiver, exit_status, timed_out, duration_ms, output, commit, fingerprint, author, is_current,
    doubts, content, created_at
) values (
    @workspace_id, @task_id, @command, @purpose, @waiver, @exit_status, @timed_out, @duration_ms, @output, @commit, @fingerprint, @author, @is_current,
    @doubts, @content, @now
) returning *;

-- name: TaskListDoneWithChecks :many
select t.id, t.title, t.paths, t.criteria, a.change
from tasks t left join attempts a on a.workspace_id = t.workspace_id and a.task_id = t.id and a.number = t.attempt
where t.workspace_id = @workspace_id and t.id > @after and t.status = 'done' and jsonb_path_exists(t.criteria, '$[*].check')
order by t.id limit @max_rows::int;

-- name: LandingTake :one
-- Returns whoever has the turn afterwards.
insert into landings as l (workspace_id, task_id, turn, expires_at) values (@workspace_id, @task_id, @turn, @expires_at)
on conflict (workspace_id) do update set
    task_id = case when l.turn = excluded.turn or l.expires_at <= @now::timestamptz then excluded.task_id else l.task_id end,
    expires_at = case when l.turn = excluded.turn or l.expires_at <= @now::timestamptz then excluded.expires_at else l.expires_at end,
    turn = case when l.expires_at <= @now::timestamptz then excluded.turn else l.turn end
returning *;

-- name: LandingEnd :exec
delete from landings where workspace_id = @workspace_id and turn = @turn;
