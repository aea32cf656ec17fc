package backup_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/backup"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/migrations"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func quiet(int64) func(int) { return func(int) {} }

func TestABackupRestoresIntoALaterReleaseAndNotAnEarlierOne(t *testing.T) {
	t.Parallel()
	later := fstest.MapFS{"99999_later.sql": {Data: []byte("-- +goose Up\ncreate table later as select name as word from workspaces;")}}
	names, err := fs.Glob(migrations.Files, "*.sql")
	require.NoError(t, err)
	for _, name := range names {
		content, err := fs.ReadFile(migrations.Files, name)
		require.NoError(t, err)
		later[name] = &fstest.MapFile{Data: content}
	}
	source, target := dbtest.New(t), dbtest.Open(t, dbtest.EmptyURL(t))
	_, err = source.Exec(t.Context(), `insert into workspaces (id, name, created_at) values (gen_random_uuid(), 'kept', now())`)
	require.NoError(t, err)

	require.NoError(t, backUp(t, source).Restore(t.Context(), target, later, quiet))

	var word string
	require.NoError(t, target.QueryRow(t.Context(), "select word from later").Scan(&word))
	assert.Equal(t, "kept", word)
	var newer *db.NewerSchemaError
	require.ErrorAs(t, backUp(t, target).Restore(t.Context(), dbtest.Open(t, dbtest.EmptyURL(t)), migrations.Files, quiet), &newer)
}

func backUp(t *testing.T, pool *pgxpool.Pool) *backup.Archive {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "backup"))
	require.NoError(t, err)
	defer file.Close()
	_, err = backup.Write(t.Context(), pool, file, quiet)
	require.NoError(t, err)
	archive, err := backup.Open(file.Name())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, archive.Close()) })
	return archive
}
