package upgrade_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/backup"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/migrations"
)

// jobQueue stands in for what River made in a database of the first release. It has the same names, which depend on each other in the same way.
const jobQueue = `
	create type river_job_state as enum ('available');
	create function river_job_state_in_bitmask(bit, river_job_state) returns boolean language sql immutable return true;
	create table river_job (id bigint, states bit, state river_job_state);
	create index on river_job (id) where river_job_state_in_bitmask(states, state);
	create unlogged table river_leader (id bigint);
	create table river_queue (id bigint);
	create table river_notification (id bigint);
	create table river_migration (id bigint)`

func TestTheJobQueueOfTheFirstReleaseIsNotBackedUpAndIsThenDropped(t *testing.T) {
	t.Parallel()
	const firstRelease = 19
	ctx, pool := t.Context(), dbtest.Open(t, dbtest.EmptyURL(t))
	require.NoError(t, db.MigrateTo(ctx, pool, migrations.Files, firstRelease))
	_, err := pool.Exec(ctx, jobQueue)
	require.NoError(t, err)

	manifest, err := backup.Write(ctx, pool, io.Discard, noProgress)
	require.NoError(t, err)
	for _, table := range manifest.Tables {
		assert.NotContains(t, table.Name, "river")
	}

	require.NoError(t, db.Migrate(ctx, pool, migrations.Files))
	var left []string
	require.NoError(t, pool.QueryRow(ctx, `
		select array(select typname::text from pg_type where typname ~ '^river_' union select proname::text from pg_proc where proname ~ '^river_')`,
	).Scan(&left))
	assert.Empty(t, left)
}
