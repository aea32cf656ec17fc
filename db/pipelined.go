package db

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// pipelined sends a statement that gives nothing back together with the next one that does, which spares a write about half its
// round trips. Statements still run in their order. The error of one that was held back is that of the call which sends it,
// so a query whose failure a use case looks into must give something back, such as :execrows.
type pipelined struct {
	conn *pgx.Conn
	held pgx.Batch
}

func (p *pipelined) hold(sql string, arguments ...any) {
	p.held.Queue(sql, arguments...)
}

// send sends what is held and then some more, and returns the results from the first of those.
func (p *pipelined) send(ctx context.Context, more ...*pgx.QueuedQuery) pgx.BatchResults {
	held := p.held.QueuedQueries
	p.held = pgx.Batch{}
	results := p.conn.SendBatch(ctx, &pgx.Batch{QueuedQueries: append(held, more...)})
	for range held {
		_, _ = results.Exec() // The results keep the first error.
	}
	return results
}

func (p *pipelined) flush(ctx context.Context) error {
	if p.held.Len() == 0 {
		return nil
	}
	return p.send(ctx).Close()
}

func (p *pipelined) execute(ctx context.Context, sql string, arguments ...any) (pgconn.CommandTag, error) {
	results := p.send(ctx, &pgx.QueuedQuery{SQL: sql, Arguments: arguments})
	tag, err := results.Exec()
	return tag, closeAfter(results, err)
}

// closeAfter frees the connection even if reading the results failed, and returns the earlier of the two errors.
func closeAfter(results pgx.BatchResults, readErr error) error {
	closeErr := results.Close()
	if readErr != nil {
		return readErr
	}
	return closeErr
}

// isNamed tells sqlc's statements, by the line that it puts before each. Others may have options, which a batch does not take.
func isNamed(sql string) bool {
	return strings.HasPrefix(sql, "-- name: ")
}

func (p *pipelined) Exec(ctx context.Context, sql string, arguments ...any) (pgconn.CommandTag, error) {
	if !isNamed(sql) {
		if err := p.flush(ctx); err != nil {
			return pgconn.CommandTag{}, err
		}
		return p.conn.Exec(ctx, sql, arguments...)
	}
	if name, _, _ := strings.Cut(sql, "\n"); strings.HasSuffix(name, " :exec") {
		p.hold(sql, arguments...)
		return pgconn.CommandTag{}, nil
	}
	return p.execute(ctx, sql, arguments...)
}

func (p *pipelined) Query(ctx context.Context, sql string, arguments ...any) (pgx.Rows, error) {
	if p.held.Len() == 0 {
		return p.conn.Query(ctx, sql, arguments...)
	}
	results := p.send(ctx, &pgx.QueuedQuery{SQL: sql, Arguments: arguments})
	rows, err := results.Query()
	if err != nil {
		_ = results.Close() // It has the same error.
		return rows, err
	}
	return &lastRows{Rows: rows, results: results}, nil
}

func (p *pipelined) QueryRow(ctx context.Context, sql string, arguments ...any) pgx.Row {
	if p.held.Len() == 0 {
		return p.conn.QueryRow(ctx, sql, arguments...)
	}
	return lastRow{p.send(ctx, &pgx.QueuedQuery{SQL: sql, Arguments: arguments})}
}

func (p *pipelined) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error) {
	if err := p.flush(ctx); err != nil {
		return 0, err
	}
	return p.conn.CopyFrom(ctx, table, columns, rows)
}

func (p *pipelined) SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults {
	return p.send(ctx, batch.QueuedQueries...)
}

// lastRows frees the connection when they are closed.
type lastRows struct {
	pgx.Rows
	results pgx.BatchResults
}

func (r *lastRows) Close() {
	r.Rows.Close()
	_ = r.results.Close() // The rows have any error of theirs, and a broken connection fails the commit.
}

type lastRow struct {
	results pgx.BatchResults
}

func (r lastRow) Scan(targets ...any) error {
	return closeAfter(r.results, r.results.QueryRow().Scan(targets...))
}
