-- name: RunnerSave :exec
insert into runners (workspace_id, user_id, machine, name, hosts, wakers, problem, seen_at)
values (@workspace_id, @user_id, @machine, @name, @hosts, case when not @by_anyone::bool then array(
    select u.id from memberships m join users u on u.id = m.user_id
    where m.workspace_id = @workspace_id and (u.id = @user_id or u.id::text = any (@wakers::text[]) or coalesce(u.email, lower(u.name)) = any (@wakers::text[]))
) end, @problem, @now)
on conflict (workspace_id, user_id, machine) do update set
    name = excluded.name, hosts = excluded.hosts, wakers = excluded.wakers, problem = excluded.problem, seen_at = excluded.seen_at, has_left = false;

-- name: RunnerLeave :exec
update runners set has_left = true where workspace_id = @workspace_id and user_id = @user_id and machine = @machine;

-- name: RunnerList :many
select * from runners where workspace_id = @workspace_id order by seen_at desc;

-- name: RunnerHasWork :one
-- Whether there is any point in looking closer. It also says that this runner is here, in case another of its machine has left.
with present as (
    update runners r set has_left = false where r.workspace_id = @workspace_id and r.user_id = @user_id and r.machine = @machine and r.has_left
)
select exists (
    select from sessions s
    where s.workspace_id = @workspace_id and s.user_id = @user_id and s.machine = @machine and s.id in (
        select d.session_id from dispatches d where d.workspace_id = @workspace_id and d.state in ('queued', 'delivering', 'failed')
        union all select w.session_id from wakes w where w.workspace_id = @workspace_id and w.ended_at is null
        union all select r.session_id from transcript_requests r where r.workspace_id = @workspace_id
        union all select a.id from sessions a where a.workspace_id = @workspace_id and a.auto_claim));

-- name: SessionListWanted :many
-- Those on a machine that have something queued, the longest waiting first; and then those that auto-claim may offer work to.
select s.* from sessions s
left join (
    select d.session_id, min(d.created_at) as since from dispatches d
    where d.workspace_id = @workspace_id and d.state = 'queued' group by d.session_id
) queued on queued.session_id = s.id
where s.workspace_id = @workspace_id and s.user_id = @user_id and s.machine = @machine and (queued.since is not null or s.auto_claim)
order by queued.since, s.renewed_at desc limit @max_rows::int;

-- name: SessionRenewWoken :exec
-- One that is locked may be ending. Locking the wake too has its end, if that has just committed, seen.
update sessions s set renewed_at = greatest(s.renewed_at, @now::timestamptz)
where s.workspace_id = @workspace_id and s.id in (
    select o.id from sessions o join wakes w on w.workspace_id = o.workspace_id and w.session_id = o.id
    where w.workspace_id = @workspace_id and w.id = any (@ids::uuid[]) and w.ended_at is null and o.user_id = @user_id
    for no key update of o, w skip locked);

-- name: TranscriptAsk :exec
insert into transcript_requests (workspace_id, id, session_id, before, size, created_at) values (@workspace_id, @id, @session_id, @before, @size, @now);

-- name: TranscriptListAsked :many
select r.id, r.before, r.size, sqlc.embed(s) from transcript_requests r join sessions s on s.workspace_id = r.workspace_id and s.id = r.session_id
where r.workspace_id = @workspace_id and r.answer is null and r.created_at > @since and s.user_id = @user_id and s.machine = @machine order by r.id;

-- name: TranscriptAnswer :execrows
update transcript_requests r set answer = @answer from sessions s
where r.workspace_id = @workspace_id and r.id = @id and s.workspace_id = r.workspace_id and s.id = r.session_id and s.user_id = @user_id;

-- name: TranscriptGetAnswer :one
select answer from transcript_requests where workspace_id = @workspace_id and id = @id;

-- name: TranscriptForget :exec
-- It also clears up after a Hub that was killed while it waited.
delete from transcript_requests where workspace_id = @workspace_id and (id = @id or created_at < @before);
