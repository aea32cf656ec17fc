package portable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sinaris/sinaris/db"
)

// manyRecords are enough to mislead the planner until it has counted them.
const manyRecords = 1000

// Fault is what is wrong with some records, as against with the database.
type Fault string

func (f Fault) Error() string { return string(f) }

// makeRoom moves aside what a workspace with no work in it may have: held keys, and sessions whose place a record needs.
var makeRoom = []string{
	`delete from documents d using me where d.workspace_id = me.workspace_id and d.revision = 0`,
	`update sessions t set kind = 'agent' from me where t.workspace_id = me.workspace_id and t.user_id = me.user_id
		and exists (select from staged s where s.kind = 'session' and ` + isImporters + `)`,
	`, renamed as (
		update sessions t set alias = left(t.alias, 80) || '-' || right(t.id::text, 6) from me
		where t.workspace_id = me.workspace_id and lower(t.alias) in (select lower(s.data ->> 'alias') from staged s where s.kind = 'session')
		returning t.id, t.alias)
	update participants p set name = renamed.alias from me, renamed where p.workspace_id = me.workspace_id and p.key = 'sinaris:session/' || renamed.id`,
}

// derive works out what follows from the records, and is not taken on their word.
var derive = []string{
	`update channels c set anchor_id = (s.data ->> 'anchor_id')::uuid from me, staged s
	where c.workspace_id = me.workspace_id and s.kind = 'channel' and c.id = (s.data ->> 'id')::uuid and s.data ->> 'anchor_id' is not null`,
	`update channels c set last_seq = e.last, messages = e.messages from me, (
		select channel_id, max(seq) as last, count(*) filter (where is_message and not erased) as messages
		from entries where workspace_id = $1 group by channel_id) e
	where c.workspace_id = me.workspace_id and c.id = e.channel_id`,
	`insert into counters (workspace_id, name, value)
	select me.workspace_id, case s.kind when 'journey_run' then 'run' else s.kind end, max((s.data ->> 'id')::bigint) from me, staged s
	where s.kind in ('task', 'proposal', 'milestone', 'phase', 'journey', 'journey_run', 'decision', 'memory', 'pipeline_run') group by 1, 2
	on conflict (workspace_id, name) do update set value = greatest(counters.value, excluded.value)`,
	`update workspaces w set review = 'person' from me, approval_chains c where w.id = me.workspace_id and c.workspace_id = w.id and c.kind = 'review'`,
}

// Load stores records in a workspace that has none. next gives the kind "" at the end. The connection must be in a transaction.
func (s Scope) Load(ctx context.Context, next func() (kind string, data []byte, err error)) error {
	present, err := s.stage(ctx, next)
	if err != nil {
		return err
	}
	if err := s.run(ctx, "its sessions", makeRoom...); err != nil {
		return err
	}
	for _, kind := range Kinds() {
		if present[kind.Name] == 0 {
			continue
		}
		if err := s.insert(ctx, kind, present[kind.Name]); err != nil {
			return err
		}
	}
	if err := s.run(ctx, "its channels and ids", derive...); err != nil {
		return err
	}
	for _, c := range contradictions {
		if err := s.refuse(ctx, c.query, c.fault); err != nil {
			return err
		}
	}
	return nil
}

// contradictions are those that no constraint rules out, and that the Hub's code takes to be impossible.
var contradictions = []struct{ fault, query string }{
	{"some evidence is for a checkpoint that its run lacks", `select from evidence e
		join journey_runs r on r.workspace_id = e.workspace_id and r.id = e.run_id where e.workspace_id = $1 and e.checkpoint > jsonb_array_length(r.checkpoints)`},
	{"a task's attempt is not its last one", `select from tasks t where t.workspace_id = $1
		and t.attempt <> coalesce((select max(a.number) from attempts a where a.workspace_id = $1 and a.task_id = t.id), 0)`},
	{"a task that no one holds has an attempt that has not ended", `select from attempts a join tasks t on t.workspace_id = a.workspace_id and t.id = a.task_id
		where a.workspace_id = $1 and a.ended_at is null and (t.status <> 'in_progress' or t.owner_id is null)`},
	{"an id is too large", `select from counters where workspace_id = $1 and value > 2000000000`},
}

func (s Scope) refuse(ctx context.Context, query, fault string) error {
	var isFound bool
	err := s.Conn.QueryRow(ctx, withMe+" select exists ("+query+")", pgx.QueryExecModeExec, s.Workspace, s.User).Scan(&isFound)
	if isFound {
		return Fault(fault)
	}
	return faultOf("it", err)
}

func (s Scope) stage(ctx context.Context, next func() (string, []byte, error)) (present map[string]int, failure error) {
	if _, err := s.Conn.Exec(ctx, sameText+"; create temporary table staged (place bigint, kind text, data jsonb) on commit drop"); err != nil {
		return nil, err
	}
	present, place := map[string]int{}, 0
	_, err := s.Conn.CopyFrom(ctx, pgx.Identifier{"staged"}, []string{"place", "kind", "data"}, pgx.CopyFromFunc(func() (row []any, err error) {
		kind, data, err := next()
		if failure = err; kind != "" && err == nil {
			present[kind], place = present[kind]+1, place+1
			row = []any{place, kind, data}
		}
		return row, err
	}))
	if failure != nil {
		return nil, failure
	}
	if err != nil {
		return nil, faultOf("its text", err)
	}
	_, err = s.Conn.Exec(ctx, "create index on staged (kind); analyze staged")
	return present, err
}

func (s Scope) insert(ctx context.Context, kind Kind, records int) error {
	// Plans that were made while a table was empty would scan it for each row that refers to it.
	if _, err := s.Conn.Exec(ctx, "discard plans"); err != nil {
		return err
	}
	record := "a record of the type " + kind.Name
	if err := s.refuse(ctx, kind.mistyped(), record+" has text where a number or a list belongs"); err != nil {
		return err
	}
	if err := s.run(ctx, record, kind.insertion()); err != nil {
		return err
	}
	if records <= manyRecords {
		return nil
	}
	_, err := s.Conn.Exec(ctx, "analyze (skip_locked) "+kind.Table)
	return err
}

func (s Scope) run(ctx context.Context, what string, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.Conn.Exec(ctx, withMe+" "+statement, pgx.QueryExecModeExec, s.Workspace, s.User); err != nil {
			return faultOf(what, err)
		}
	}
	return nil
}

func faultOf(what string, err error) error {
	const cardinalityViolation = "21000"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && (db.IsViolation(err) || db.IsBadValue(err) || refusal.Code == cardinalityViolation) {
		return Fault(fmt.Sprintf("%s cannot be stored: %.300s. %.300s", what, refusal.Message, refusal.Detail))
	}
	return err
}

// mistyped finds what Postgres would take and a Hub could not give back, such as "NaN" or "{NULL}".
func (k Kind) mistyped() string {
	return fmt.Sprintf(`select from staged s where s.kind = '%s' and exists (
		select from unnest(array(select a.attname::text from pg_attribute a join pg_type t on t.oid = a.atttypid
			where a.attrelid = '%s'::regclass and t.typcategory in ('N', 'A'))) field
		where jsonb_typeof(s.data -> field) = 'string')`, k.Name, k.Table)
}

func (k Kind) insertion() string {
	records := fmt.Sprintf("staged s, jsonb_populate_record(null::%s, s.data) r where s.kind = '%s'", k.Table, k.Name)
	if k.statement != "" {
		return ", given as (select r.* from " + records + ") " + k.statement
	}
	columns := slices.Compact(slices.Sorted(slices.Values(append(k.Fields(), slices.Collect(maps.Keys(k.in))...))))
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = cmp.Or(k.in[column], "r."+column)
	}
	insertion := fmt.Sprintf("insert into %s (workspace_id, %s) select me.workspace_id, %s from me, %s order by s.place",
		k.Table, strings.Join(columns, ", "), strings.Join(values, ", "), records)
	if k.onConflict != "" {
		insertion += " on conflict " + k.onConflict
	}
	return insertion
}
