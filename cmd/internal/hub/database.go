package hub

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/postgres"
	"github.com/sinaris/sinaris/domain"
)

const privateDatabase = "postgres"

// openDatabase returns the database that the settings name, or else starts the private one. The caller holds the home.
func openDatabase(ctx context.Context, options Options, changes ...db.Option) (pool *pgxpool.Pool, closeDatabase func() error, err error) {
	url, stopServer := options.Settings.DatabaseURL, func() error { return nil }
	if url == "" {
		cluster, err := postgres.Start(ctx, postgres.Options{
			Dir: postgresDir(options.Home), Programs: postgres.UsualPrograms(options.Home.Cache), Log: options.Log,
		})
		if err != nil {
			return nil, nil, domain.Errorf(domain.Invalid, "%s", err).Next("mend that, or use another Postgres with --database-url")
		}
		url, stopServer = cluster.URL(privateDatabase), cluster.Stop
	}

	if pool, err = connect(ctx, url, changes...); err != nil {
		return nil, nil, errors.Join(err, stopServer())
	}
	return pool, func() error {
		pool.Close()
		return stopServer()
	}, nil
}

func connect(ctx context.Context, url string, changes ...db.Option) (*pgxpool.Pool, error) {
	pool, err := db.Open(ctx, url, changes...)
	if err != nil {
		return nil, domain.Errorf(domain.Invalid, "%s", err).Next("check --database-url, and that its Postgres is running")
	}
	return pool, nil
}

func explainSchema(err error) error {
	if newer, ok := errors.AsType[*db.NewerSchemaError](err); ok {
		return domain.Errorf(domain.Invalid, "%s", newer).Next("install a newer sinaris; the database has not been touched")
	}
	return err
}
