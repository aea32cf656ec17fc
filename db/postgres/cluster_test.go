package postgres_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/db/postgres"
)

func options(t *testing.T) postgres.Options {
	t.Helper()
	home := filepath.Join(t.TempDir(), "a home with spaces", strings.Repeat("long-", 30))
	return postgres.Options{
		Dir:      filepath.Join(home, "postgres"),
		Programs: dbtest.Programs(home),
		Log:      slog.New(slog.DiscardHandler),
	}
}

func start(t *testing.T, options postgres.Options) *postgres.Cluster {
	t.Helper()
	cluster, err := postgres.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, cluster.Stop()) })
	return cluster
}

func ask(t *testing.T, cluster *postgres.Cluster, statement string) (string, error) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), cluster.URL("postgres"))
	if err != nil {
		return "", err
	}
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), statement).ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[len(results)-1].Rows[0][0]), nil
}

func mustAsk(t *testing.T, cluster *postgres.Cluster, statement string) string {
	t.Helper()
	answer, err := ask(t, cluster, statement)
	require.NoError(t, err)
	return answer
}

func serverPID(t *testing.T, dir string) int {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "data", "postmaster.pid"))
	require.NoError(t, err)
	first, _, _ := strings.Cut(string(text), "\n")
	pid, err := strconv.Atoi(first)
	require.NoError(t, err)
	return pid
}

func TestTheClusterIsDurablePrivateAndRestartedWhenKilled(t *testing.T) {
	t.Parallel()
	options := options(t)
	cluster := start(t, options)

	assert.Equal(t, "on", mustAsk(t, cluster, "show fsync"))
	assert.Equal(t, "on", mustAsk(t, cluster, "show synchronous_commit"))
	assert.Empty(t, mustAsk(t, cluster, "show listen_addresses"))
	assert.Equal(t, "é", mustAsk(t, cluster, "select lower('É')"))
	for _, dir := range []string{options.Dir, mustAsk(t, cluster, "show unix_socket_directories")} {
		info, err := os.Stat(dir)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o700), info.Mode().Perm(), dir)
	}

	mustAsk(t, cluster, "create table kept as select 'yes' as value; select 1")
	killed := serverPID(t, options.Dir)
	require.NoError(t, syscall.Kill(killed, syscall.SIGKILL))

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		value, err := ask(t, cluster, "select value from kept")
		require.NoError(c, err)
		assert.Equal(c, "yes", value)
		assert.NotEqual(c, killed, serverPID(t, options.Dir))
	}, time.Minute, 50*time.Millisecond)
}

func TestALeftoverServerIsStoppedThoughItsPidFileNamesAnotherProgram(t *testing.T) {
	t.Parallel()
	options := options(t)
	leftover := start(t, options)
	leftoverPID := serverPID(t, options.Dir)
	bystander := exec.CommandContext(t.Context(), "sleep", "600")
	require.NoError(t, bystander.Start())
	pidFile := filepath.Join(options.Dir, "data", "postmaster.pid")
	require.NoError(t, os.WriteFile(pidFile, []byte(strconv.Itoa(bystander.Process.Pid)+"\n"), 0o600))

	require.NoError(t, postgres.StopLeftover(t.Context(), options.Dir))
	require.NoError(t, leftover.Stop())

	require.ErrorIs(t, syscall.Kill(leftoverPID, 0), syscall.ESRCH)
	require.NoError(t, bystander.Process.Signal(syscall.SIGUSR1))
	require.EqualError(t, bystander.Wait(), "signal: user defined signal 1", "nothing else may have signalled it")
}

func TestAClusterOfAnotherMajorVersionIsLeftAlone(t *testing.T) {
	t.Parallel()
	options := options(t)
	versionFile := filepath.Join(options.Dir, "data", "PG_VERSION")
	require.NoError(t, os.MkdirAll(filepath.Dir(versionFile), 0o700))
	require.NoError(t, os.WriteFile(versionFile, []byte("99\n"), 0o600))

	_, err := postgres.Start(t.Context(), options)

	require.ErrorContains(t, err, "made by Postgres 99")
	require.ErrorContains(t, err, "pg_dump")
	entries, err := os.ReadDir(filepath.Dir(versionFile))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestADownloadThatFailsItsChecksumIsRefused(t *testing.T) {
	t.Parallel()
	var requested atomic.Value
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requested.Store(r.URL.Path)
		_, _ = w.Write([]byte("not the pinned release"))
	}))
	defer mirror.Close()
	options := options(t)
	options.Programs.Folders = nil
	options.Programs.DownloadURL = mirror.URL

	_, err := postgres.Start(t.Context(), options)

	require.ErrorContains(t, err, "SHA-256 mismatch")
	require.ErrorContains(t, err, "--database-url")
	assert.Regexp(t, `^/18\.[\d.]+/postgresql-18\..*\.tar\.gz$`, requested.Load())
	assert.NoDirExists(t, filepath.Join(options.Dir, "data"))
}
