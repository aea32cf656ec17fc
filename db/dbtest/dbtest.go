// Package dbtest gives each test a real database of its own, cloned from a migrated template, or emptied after an earlier test.
// A package that uses it calls [Main] from its TestMain.
//
// Under make, all packages share one [Run], and so one Postgres and one template. Under a plain go test, each starts its own.
package dbtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/postgres"
)

// Main runs a package's tests beside a private Postgres, and returns their exit status.
// Without a Postgres the tests fail; they never skip.
func Main(m interface{ Run() int }) int {
	if os.Getenv(RunVariable) != "" {
		return runTests(m)
	}
	status, err := runAlone(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "dbtest:", err)
		return 1
	}
	return status
}

func runTests(m interface{ Run() int }) int {
	status := m.Run()
	if err := dropSpares(os.Getenv(RunVariable)); err != nil {
		fmt.Fprintln(os.Stderr, "dbtest:", err)
		return 1
	}
	return status
}

// runAlone gives the tests a run of their own, and removes it even if they are interrupted.
func runAlone(m interface{ Run() int }) (status int, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	run, err := StartRun(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	for _, variable := range run.Variables() {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return 0, err
		}
	}

	ended := make(chan int, 1)
	go func() { ended <- runTests(m) }()
	select {
	case status := <-ended:
		return status, nil
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
}

// New returns a pool on a fresh, migrated database.
func New(tb testing.TB) *pgxpool.Pool {
	tb.Helper()
	return Open(tb, MigratedURL(tb))
}

// MigratedURL returns the address of a fresh, migrated database.
func MigratedURL(tb testing.TB) string {
	tb.Helper()
	return clone(tb, template)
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
	folder := runFolderOf(tb)
	name, url, err := createDatabase(tb.Context(), folder, from)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := dropDatabase(context.Background(), folder, name); err != nil {
			tb.Error(err)
		}
	})
	return url
}

func runFolderOf(tb testing.TB) string {
	tb.Helper()
	folder := os.Getenv(RunVariable)
	if folder == "" {
		tb.Fatal("dbtest: call dbtest.Main from TestMain")
	}
	return folder
}

func createDatabase(ctx context.Context, folder, from string) (name, url string, err error) {
	name = "test_" + strings.ToLower(rand.Text())
	if err := administer(ctx, folder, "create database "+name+" template "+from+" strategy file_copy"); err != nil {
		return "", "", err
	}
	url, err = postgres.RunningURL(clusterIn(folder), name)
	return name, url, err
}

func dropDatabase(ctx context.Context, folder, name string) error {
	return administer(ctx, folder, "drop database "+name+" with (force)")
}

// administer runs a statement on the Postgres of the run in folder, outside every test's database.
func administer(ctx context.Context, folder, statement string) error {
	url, err := postgres.RunningURL(clusterIn(folder), "postgres")
	if err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
