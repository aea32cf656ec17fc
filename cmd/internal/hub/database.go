package hub

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/postgres"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/migrations"
)

// openDatabase returns a migrated database: the one that the settings name, or else the home's private one.
func openDatabase(ctx context.Context, options Options) (pool *pgxpool.Pool, closeDatabase func() error, err error) {
	url, stopServer := options.Settings.DatabaseURL, func() error { return nil }
	if url == "" {
		cluster, err := postgres.Start(ctx, postgres.Options{
			Dir: postgresDir(options.Home), Programs: postgres.UsualPrograms(options.Home.Cache), Log: options.Log,
		})
		if err != nil {
			return nil, nil, domain.Errorf(domain.Invalid, "%s", err).Next("mend that, or use another Postgres with --database-url")
		}
		url, stopServer = cluster.URL("postgres"), cluster.Stop
	}

	if pool, err = db.Open(ctx, url); err != nil {
		refusal := domain.Errorf(domain.Invalid, "%s", err).Next("check --database-url, and that its Postgres is running")
		return nil, nil, errors.Join(refusal, stopServer())
	}
	closeDatabase = func() error {
		pool.Close()
		return stopServer()
	}
	err = db.Migrate(ctx, pool, migrations.Files)
	if newer, ok := errors.AsType[*db.NewerSchemaError](err); ok {
		err = domain.Errorf(domain.Invalid, "%s", newer).Next("install a newer sinaris; the database has not been touched")
	}
	if err != nil {
		return nil, nil, errors.Join(err, closeDatabase())
	}
	return pool, closeDatabase, nil
}
