package db

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/sinaris/sinaris/db/query"
)

// NewerSchemaError says that a later release has migrated the database.
type NewerSchemaError struct {
	Found, Known int64
}

func (e *NewerSchemaError) Error() string {
	return fmt.Sprintf("the data's schema is at version %d, and this sinaris knows only up to %d", e.Found, e.Known)
}

// Migrate applies the migrations that the database lacks. Hubs that start together take turns.
// A schema newer than migrations is left untouched, with a [NewerSchemaError].
func Migrate(ctx context.Context, pool *pgxpool.Pool, migrations fs.FS) error {
	return MigrateTo(ctx, pool, migrations, 0)
}

// MigrateTo is [Migrate] up to a version, or with 0 to the last. A version that migrations lack is a [NewerSchemaError] too.
func MigrateTo(ctx context.Context, pool *pgxpool.Pool, migrations fs.FS, version int64) error {
	// Closing this connection frees the lock, also when the process dies.
	holder, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connect to migrate: %w", err)
	}
	defer holder.Close(context.WithoutCancel(ctx))
	if err := query.New(holder).LockSchema(ctx); err != nil {
		return fmt.Errorf("lock the schema: %w", err)
	}

	database := stdlib.OpenDBFromPool(pool)
	defer database.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, database, migrations)
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if newest := max(found, version); newest > known {
		return &NewerSchemaError{Found: newest, Known: known}
	}
	if _, err := provider.UpTo(ctx, cmp.Or(version, known)); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}
