// Package dbtest gives each test a real database of its own, cloned from a migrated template.
// A package that uses it calls [Main] from its TestMain.
package dbtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/postgres"
	"github.com/sinaris/sinaris/migrations"
)

const template = "migrated"

var (
	cluster   *postgres.Cluster
	databases atomic.Int64
)

// Main runs a package's tests beside a private Postgres, and returns their exit status.
// Without a Postgres the tests fail; they never skip.
func Main(m interface{ Run() int }) int {
	dir, err := os.MkdirTemp("", "sinaris-dbtest-")
	if err != nil {
		fmt.Fprintln(os.Stderr, "dbtest:", err)
		return 1
	}
	defer os.RemoveAll(dir)

	if err := start(context.Background(), dir); err != nil {
		fmt.Fprintln(os.Stderr, "dbtest:", err)
		return 1
	}
	status := m.Run()
	if err := cluster.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "dbtest:", err)
		return 1
	}
	return status
}

// Programs finds the installed Postgres and keeps tests off the network: with none installed,
// the download goes to an address that cannot be dialled, and fails.
func Programs(dir string) postgres.Programs {
	programs := postgres.UsualPrograms("")
	programs.CacheDir = filepath.Join(dir, "cache")
	programs.DownloadURL = "tests-download-nothing:"
	return programs
}

func start(ctx context.Context, dir string) error {
	var err error
	cluster, err = postgres.Start(ctx, postgres.Options{
		Dir:      filepath.Join(dir, "postgres"),
		Programs: Programs(dir),
		Settings: []string{"fsync=off", "max_connections=300"},
		Log:      slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return err
	}
	if err := migrateTemplate(ctx); err != nil {
		return errors.Join(err, cluster.Stop())
	}
	return nil
}

func migrateTemplate(ctx context.Context) error {
	if err := administer(ctx, "create database "+template); err != nil {
		return err
	}
	pool, err := db.Open(ctx, cluster.URL(template))
	if err != nil {
		return err
	}
	defer pool.Close()
	return db.Migrate(ctx, pool, migrations.Files)
}

func administer(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, cluster.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// New returns a pool on a fresh, migrated database.
func New(tb testing.TB) *pgxpool.Pool {
	tb.Helper()
	return Open(tb, clone(tb, template))
}

// EmptyURL returns the address of a fresh database with no schema.
func EmptyURL(tb testing.TB) string {
	tb.Helper()
	return clone(tb, "template1")
}

// Open returns a pool that closes when the test ends.
func Open(tb testing.TB, url string) *pgxpool.Pool {
	tb.Helper()
	pool, err := db.Open(tb.Context(), url)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(pool.Close)
	return pool
}

func clone(tb testing.TB, from string) string {
	tb.Helper()
	if cluster == nil {
		tb.Fatal("dbtest: call dbtest.Main from TestMain")
	}
	name := fmt.Sprintf("test_%d", databases.Add(1))
	if err := administer(tb.Context(), "create database "+name+" template "+from); err != nil {
		tb.Fatal(err)
	}
	return cluster.URL(name)
}
