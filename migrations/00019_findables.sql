-- +goose Up

-- All that has an id which people type. An alias is another name by which it goes.
create view findables as
select t.workspace_id, 'task'::text as kind, ('T-' || t.id)::text as id, coalesce(t.external_id, t.key, '')::text as alias,
    t.title, t.body, t.status, t.updated_at as at
from tasks t
union all
select m.workspace_id, 'milestone', 'M-' || m.id, m.key, m.title, m.description, '', m.created_at from milestones m
union all
select k.workspace_id, case k.kind when 'design' then 'phase' else k.kind end, case k.kind when 'design' then 'PH-' else 'P-' end || k.id,
    k.path, k.title, k.body, k.status, k.at
from knowledge k where k.kind in ('design', 'proposal')
union all
select d.workspace_id, 'decision', 'D-' || d.id, '', d.question, d.answer, d.status, d.created_at from decisions d
union all
select j.workspace_id, 'journey', 'J-' || j.id, j.key, j.title, '', '', j.created_at from journeys j
union all
select r.workspace_id, 'run', 'R-' || r.id, '', j.title, '', r.status, r.started_at
from journey_runs r join journeys j on j.workspace_id = r.workspace_id and j.id = r.journey_id
union all
select a.workspace_id, 'approval', 'A-' || a.id, '', a.title, '', '', a.created_at from approvals a
union all
select r.workspace_id, 'pipeline_run', 'RUN-' || r.id, r.pipeline, r.goal, '', r.status, r.created_at from pipeline_runs r
union all
select m.workspace_id, 'memory', 'MEM-' || m.id, '', m.body, '', '', m.created_at from memories m
union all
select s.workspace_id, 'session', s.alias, '', coalesce(s.host, s.kind), '', '', s.renewed_at from sessions s
union all
select c.workspace_id, 'channel', c.handle, '', c.title, c.purpose, '', c.moved_at from channels c where c.messages > 0;
