package db

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db/query"
)

const rollbackTimeout = 5 * time.Second

// Write runs work in one READ COMMITTED transaction, and commits if it returns nil.
// Each statement sees what was committed before it began, so work locks first and reads second.
func Write(ctx context.Context, pool *pgxpool.Pool, work func(*query.Queries) error) error {
	return transact(ctx, pool, "begin isolation level read committed", work)
}

// Snapshot runs work against one unchanging view of the database.
func Snapshot(ctx context.Context, pool *pgxpool.Pool, work func(*query.Queries) error) error {
	return transact(ctx, pool, "begin isolation level repeatable read read only", work)
}

func transact(ctx context.Context, pool *pgxpool.Pool, begin string, work func(*query.Queries) error) error {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer conn.Release() // The pool closes one that is still in a transaction.
	defer rollBack(ctx, conn.Conn())

	statements := &pipelined{conn: conn.Conn()}
	statements.hold(begin)
	if err := work(query.New(statements)); err != nil {
		return err
	}
	switch tag, err := statements.execute(ctx, "commit"); {
	case err != nil:
		return fmt.Errorf("commit: %w", err)
	case tag.String() != "COMMIT":
		return pgx.ErrTxCommitRollback
	}
	return nil
}

func rollBack(ctx context.Context, conn *pgx.Conn) {
	const idle = 'I'
	if conn.PgConn().TxStatus() == idle {
		return
	}
	// Under a cancelled context it would cost the connection.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
	defer cancel()
	_, _ = conn.Exec(ctx, "rollback")
}
