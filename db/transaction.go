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
	return transact(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, work)
}

// Snapshot runs work against one unchanging view of the database.
func Snapshot(ctx context.Context, pool *pgxpool.Pool, work func(*query.Queries) error) error {
	return transact(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, work)
}

func transact(ctx context.Context, pool *pgxpool.Pool, options pgx.TxOptions, work func(*query.Queries) error) error {
	tx, err := pool.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer func() {
		// A rollback under a cancelled context would cost the connection.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
		defer cancel()
		_ = tx.Rollback(ctx) // Does nothing after a commit, and closes the connection if it fails.
	}()

	if err := work(query.New(tx)); err != nil {
		return err
	}
	if err := tx.Commit(ctx); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}
