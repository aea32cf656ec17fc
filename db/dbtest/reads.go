package dbtest

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
)

// RowsRead returns how many rows and index entries the pool's connections have read so far, by whatever plan. None may be in use.
func RowsRead(tb testing.TB, pool *pgxpool.Pool) (rows int64) {
	tb.Helper()
	for _, conn := range pool.AcquireAllIdle(tb.Context()) {
		_, err := conn.Exec(tb.Context(), "select pg_stat_force_next_flush()")
		if conn.Release(); err != nil {
			tb.Fatal(err)
		}
	}
	const read = "select (select sum(seq_tup_read) from pg_stat_user_tables) + (select sum(idx_tup_read) from pg_stat_user_indexes)"
	if err := pool.QueryRow(tb.Context(), read).Scan(&rows); err != nil {
		tb.Fatal(err)
	}
	return rows
}

// Analyse has the planner count every table, as autovacuum soon would, and choose its plans as it does outside tests.
func Analyse(tb testing.TB, pool *pgxpool.Pool) {
	tb.Helper()
	planAsUsual := "alter database " + pool.Config().ConnConfig.Database + " set plan_cache_mode = auto"
	for _, statement := range []string{"vacuum analyze", planAsUsual} {
		if _, err := pool.Exec(tb.Context(), statement); err != nil {
			tb.Fatal(err)
		}
	}
	pool.Reset() // The setting is for new connections.
}
