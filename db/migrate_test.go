package db_test

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/migrations"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// withMigration returns the real migrations followed by one more.
func withMigration(t *testing.T, statements string) fs.FS {
	t.Helper()
	files := fstest.MapFS{"09999_later.sql": {Data: []byte("-- +goose Up\n" + statements)}}
	names, err := fs.Glob(migrations.Files, "*.sql")
	require.NoError(t, err)
	for _, name := range names {
		data, err := fs.ReadFile(migrations.Files, name)
		require.NoError(t, err)
		files[name] = &fstest.MapFile{Data: data}
	}
	return files
}

func TestHubsThatStartTogetherTakeTurnsToMigrate(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	var hubs sync.WaitGroup
	for range 4 {
		pool := dbtest.Open(t, url)
		hubs.Go(func() { assert.NoError(t, db.Migrate(t.Context(), pool, migrations.Files)) })
	}
	hubs.Wait()
}

func TestANewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	pool := dbtest.New(t)
	require.NoError(t, db.Migrate(t.Context(), pool, withMigration(t, "create table later ();")))

	newer, ok := errors.AsType[*db.NewerSchemaError](db.Migrate(t.Context(), pool, migrations.Files))

	require.True(t, ok)
	assert.EqualValues(t, 9999, newer.Found)
}

func TestAnInterruptedMigrationLeavesTheDataWholeAndTheNextStartFinishes(t *testing.T) {
	t.Parallel()
	ctx, pool := t.Context(), dbtest.New(t)
	_, err := pool.Exec(ctx, "insert into users (id, name, created_at) values (gen_random_uuid(), 'before', now())")
	require.NoError(t, err)
	later := withMigration(t, "update users set name = name || ' and after';\nselect pg_advisory_xact_lock(99);")
	name := func() (name string) {
		require.NoError(t, pool.QueryRow(ctx, "select name from users").Scan(&name))
		return name
	}

	gate, err := pool.Begin(ctx)
	require.NoError(t, err)
	_, err = gate.Exec(ctx, "select pg_advisory_xact_lock(99)")
	require.NoError(t, err)
	interrupted := make(chan error)
	go func() { interrupted <- db.Migrate(ctx, pool, later) }()
	dbtest.AwaitLockWaiters(t, pool, 1)
	_, err = pool.Exec(ctx, `select pg_terminate_backend(pid) from pg_stat_activity
		where datname = current_database() and wait_event_type = 'Lock'`)
	require.NoError(t, err)
	require.Error(t, <-interrupted)
	require.NoError(t, gate.Rollback(ctx))
	assert.Equal(t, "before", name())

	require.NoError(t, db.Migrate(ctx, pool, later))
	assert.Equal(t, "before and after", name())
}

func TestEntriesAndEventsRefuseUpdates(t *testing.T) {
	t.Parallel()
	ctx, pool := t.Context(), dbtest.New(t)
	_, err := pool.Exec(ctx, `
		insert into workspaces (id, name, created_at) values (gen_random_uuid(), 'w', now());
		insert into users (id, name, created_at) select id, 'u', now() from workspaces;
		insert into participants select id, id, 'k', 'human', 'n', '{}', id, null, false, now() from workspaces;
		insert into channels (workspace_id, id, handle, subject, title, purpose, moved_at, created_at) select id, id, 'h', '', '', '', now(), now() from workspaces;
		insert into entries select id, id, id, 1, id, 't', true, null, null, 'b', null, '{}', '{}', '{}', false, now(), now() from workspaces;
		insert into events select id, 1, 't', null, null, '{}', 's', '{}', now() from workspaces`)
	require.NoError(t, err)

	for _, table := range []string{"entries", "events"} {
		_, err := pool.Exec(ctx, "update "+table+" set type = 'other'")
		require.ErrorContains(t, err, "never change", table)
	}
	for _, notAnErasure := range []string{
		"update entries set body = ''", "update entries set erased = true, body = 'other'",
		"update entries set erased = true, body = '', seq = 2", "delete from entries",
	} {
		_, err := pool.Exec(ctx, notAnErasure)
		assert.True(t, db.IsViolation(err), notAnErasure)
	}
}
