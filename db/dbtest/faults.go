package dbtest

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// CutListeners ends every connection to the pool's database that is listening for notifications,
// after waiting for there to be one.
func CutListeners(tb testing.TB, pool *pgxpool.Pool) {
	tb.Helper()
	await(tb, pool, `select count(pg_terminate_backend(pid, 60000)) > 0 from pg_stat_activity
		where datname = current_database() and query like 'listen %'`)
}

// AwaitLockWaiters returns once n connections to the pool's database are waiting for a lock.
func AwaitLockWaiters(tb testing.TB, pool *pgxpool.Pool, n int) {
	tb.Helper()
	await(tb, pool, `select count(*) >= $1 from pg_stat_activity
		where datname = current_database() and wait_event_type = 'Lock'`, n)
}

// AwaitBlockedBy waits until some statement waits for a lock that a transaction holds.
func AwaitBlockedBy(tb testing.TB, pool *pgxpool.Pool, holder pgx.Tx) {
	tb.Helper()
	await(tb, pool, "select count(*) > 0 from pg_stat_activity where $1 = any (pg_blocking_pids(pid))", int(holder.Conn().PgConn().PID()))
}

// AddEvents writes n events straight into a workspace's log, far faster than n use cases would.
func AddEvents(tb testing.TB, pool *pgxpool.Pool, workspace uuid.UUID, n int) {
	tb.Helper()
	_, err := pool.Exec(tb.Context(), `
		insert into outbox (workspace_id, type, actor, summary, data, at)
		select $1, 'test.filled', '{"kind": "person", "name": "filler"}', 'filled the feed', '{}', now()
		from generate_series(1, $2)`, workspace, n)
	if err == nil {
		// Autovacuum would do this within a minute. Until then, plans that were made for an empty table would read all of it.
		_, err = pool.Exec(tb.Context(), "analyze outbox")
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// AddMigration marks the pool's database as migrated to version, as a later release would.
func AddMigration(tb testing.TB, pool *pgxpool.Pool, version int) {
	tb.Helper()
	_, err := pool.Exec(tb.Context(), "insert into goose_db_version (version_id, is_applied) values ($1, true)", version)
	if err != nil {
		tb.Fatal(err)
	}
}

// Holds reports whether any row of any table holds text, as text or as bytes.
func Holds(tb testing.TB, pool *pgxpool.Pool, text string) bool {
	tb.Helper()
	var found bool
	err := pool.QueryRow(tb.Context(), `
		select coalesce(bool_or(strpos(dump, $1) > 0 or strpos(dump, encode(convert_to($1, 'UTF8'), 'hex')) > 0), false)
		from pg_tables, cast(query_to_xml(format('select t::text from %I t', tablename), true, false, '') as text) dump
		where schemaname = 'public'`, text).Scan(&found)
	if err != nil {
		tb.Fatal(err)
	}
	return found
}

func await(tb testing.TB, pool *pgxpool.Pool, condition string, arguments ...any) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		var holds bool
		if err := pool.QueryRow(tb.Context(), condition, arguments...).Scan(&holds); err != nil {
			tb.Fatal(err)
		}
		if holds {
			return
		}
	}
	tb.Fatalf("never held: %s", condition)
}

// Tampering is a way in which someone who can write to the database might change the audit log.
type Tampering string

// The ways. Each is done to the second entry.
const (
	EditEntry   Tampering = `update audit_entries set actor = 'someone else' where seq = 2`
	RemoveEntry Tampering = `delete from audit_entries where seq = 2`
	SwapEntries Tampering = `update audit_entries set seq = seq + 100 where seq in (2, 3); update audit_entries set seq = 105 - seq where seq > 100`
	CutChain    Tampering = `delete from audit_entries where seq >= 2`
)

// Do carries it out.
func (t Tampering) Do(tb testing.TB, pool *pgxpool.Pool) {
	tb.Helper()
	if _, err := pool.Exec(tb.Context(), string(t)); err != nil {
		tb.Fatal(err)
	}
}

// DropPgvector makes a database one that lacks the extension, whichever Postgres is installed.
func DropPgvector(tb testing.TB, pool *pgxpool.Pool) {
	tb.Helper()
	if _, err := pool.Exec(tb.Context(), "drop extension if exists vector"); err != nil {
		tb.Fatal(err)
	}
}
