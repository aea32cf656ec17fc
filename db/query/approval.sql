-- name: ChainList :many
select * from approval_chains where workspace_id = @workspace_id;

-- name: ChainSave :exec
insert into approval_chains (workspace_id, kind, roles, people, authors_count) values (@workspace_id, @kind, @roles, @people, @authors_count)
on conflict (workspace_id, kind) do update set roles = excluded.roles, people = excluded.people, authors_count = excluded.authors_count;

-- name: ChainRemove :exec
delete from approval_chains where workspace_id = @workspace_id and kind = @kind;

-- name: ChainListRolesOfPeople :many
select m.role from memberships m join users u on u.id = m.user_id where m.workspace_id = @workspace_id and not u.is_service and not u.is_disabled;

-- name: ApprovalGet :one
select * from approvals where workspace_id = @workspace_id and id = @id;

-- name: ApprovalLock :one
select * from approvals where workspace_id = @workspace_id and id = @id for no key update;

-- name: ApprovalFind :one
select * from approvals where workspace_id = @workspace_id and kind = @kind and subject = @subject and revision = @revision;

-- name: ApprovalRetire :exec
update approvals set is_current = false where workspace_id = @workspace_id and kind = @kind and subject = @subject and is_current;

-- name: ApprovalSave :one
insert into approvals (workspace_id, id, kind, subject, revision, title, diff, author_ids, asked_by, asker_id, is_current, created_at)
values (@workspace_id, @id, @kind, @subject, @revision, @title, @diff, @author_ids, @asked_by, @asker_id, true, @now)
on conflict (workspace_id, id) do update set is_current = true, asker_id = coalesce(excluded.asker_id, approvals.asker_id)
returning *;

-- name: ApprovalListNewest :many
select workspace_id, id, kind, subject, revision, title, ''::text as diff, author_ids, asked_by, asker_id, is_current, created_at
from approvals where workspace_id = @workspace_id and id < @before and (is_current or not @only_current::bool)
order by id desc limit @max_rows::int;

-- name: VoteSave :exec
insert into votes (workspace_id, kind, subject, revision, user_id, turn, name, role, is_yes, message, created_at)
select @workspace_id, @kind, @subject, @revision, @user_id, coalesce(max(v.turn), 0) + 1, @name, @role, @is_yes, @message, @now
from votes v where v.workspace_id = @workspace_id and v.kind = @kind and v.subject = @subject and v.revision = @revision
on conflict (workspace_id, kind, subject, revision, user_id) do update set
    turn = excluded.turn, name = excluded.name, role = excluded.role, is_yes = excluded.is_yes, message = excluded.message, created_at = excluded.created_at;

-- name: VoteList :many
-- Someone who has left has no say in what still waits.
select v.* from (select unnest(@kinds::text[]) as kind, unnest(@subjects::text[]) as subject, unnest(@revisions::text[]) as revision) asked
join votes v on v.workspace_id = @workspace_id and v.kind = asked.kind and v.subject = asked.subject and v.revision = asked.revision
where exists (select from memberships m join users u on u.id = m.user_id where m.workspace_id = v.workspace_id and u.id = v.user_id and not u.is_disabled)
    or exists (select from approvals a
        where a.workspace_id = v.workspace_id and a.kind = v.kind and a.subject = v.subject and a.revision = v.revision and not a.is_current)
order by v.turn;

-- name: AttemptListAuthors :many
select distinct a.task_id, s.user_id from attempts a join sessions s on s.workspace_id = a.workspace_id and s.id = a.session_id
where a.workspace_id = @workspace_id and a.task_id = any (@task_ids::bigint[]);
