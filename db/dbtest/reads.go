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

// Analyse has the planner count every table, as autovacuum soon would.
func Analyse(tb testing.TB, pool *pgxpool.Pool) {
	tb.Helper()
	if _, err := pool.Exec(tb.Context(), "vacuum analyze"); err != nil {
		tb.Fatal(err)
	}
}
