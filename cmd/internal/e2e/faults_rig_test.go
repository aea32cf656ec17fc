//go:build faults

package e2e_test

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/db/postgres"
	"github.com/sinaris/sinaris/migrations"
)

const (
	faultSessions = 16
	faultLease    = time.Second
	// contested are the first tasks, which sessions also claim by id and reopen.
	contested = 6
)

// rig is two Hub processes, each behind a proxy, and a runner, over one Postgres that has fsync on.
// It starts again what it has killed, as a service manager would, and helps in no other way.
type rig struct {
	standIn
	t       *testing.T
	random  *rand.Rand
	program string
	// observer is the rig's own way into the database.
	observer *pgxpool.Pool
	// postgres is the shell in whose home the cluster is.
	postgres  shell
	hubs      [2]*hubProcess
	runner    *exec.Cmd
	history   history
	transport *http.Transport
	watchers  []*watcher
}

type hubProcess struct {
	shell   shell
	address string
	cmd     *exec.Cmd
	proxy   *toxiproxy.Proxy
}

func newRig(t *testing.T, program string, seed uint64) *rig {
	t.Helper()
	r := &rig{t: t, program: program, random: rand.New(rand.NewPCG(seed, 0))}
	r.transport = &http.Transport{MaxIdleConnsPerHost: faultSessions}
	s := newShell(t)
	cluster, err := postgres.Start(t.Context(), postgres.Options{
		Dir: filepath.Join(s.home, "postgres"), Programs: dbtest.Programs(s.home), Log: slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, cluster.Stop()) })
	r.observer = dbtest.Open(t, cluster.URL("postgres"))
	for i := range r.hubs {
		r.hubs[i] = &hubProcess{shell: newShell(t).with("SINARIS_DATABASE_URL=" + cluster.URL("postgres")), address: "127.0.0.1:0"}
	}
	r.postgres = s

	r.interruptMigration()
	for i, h := range r.hubs {
		r.start(h)
		h.proxy = toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), fmt.Sprint(i), "127.0.0.1:0", h.address)
		require.NoError(t, h.proxy.Start())
		t.Cleanup(h.proxy.Stop)
	}
	r.standIn = startStandIn(t, r.hubs[0].shell)
	r.converse("")
	r.must("workspace", "set", "lease="+faultLease.String(), "session_wakes=0", "workspace_wakes=0", "attempt_limit=0")
	r.does("sinaris task create --title woken")
	r.runner = r.startRunner()
	for i := range faultSessions {
		r.must("agent", "register", "--alias", fmt.Sprint("agent-", i))
	}
	for range contested {
		r.must("task", "create", "--title", "contested")
	}
	for i := range 4 {
		r.watchers = append(r.watchers, r.watch(r.through(i%2)))
	}
	return r
}

// through returns the API as it is behind one of the proxies.
func (r *rig) through(hub int) client.Client {
	c := r.api("")
	c.Server = "http://" + r.hubs[hub].proxy.Listen
	return c
}

func (r *rig) launch(h *hubProcess) *bufio.Reader {
	h.cmd = exec.CommandContext(context.Background(), r.program, "hub", "--no-open", "--no-runner", "--listen", h.address, "--format", "json")
	h.cmd.Env, h.cmd.Dir = h.shell.env, h.shell.dir
	output, err := h.cmd.StdoutPipe()
	require.NoError(r.t, err)
	require.NoError(r.t, h.cmd.Start())
	cmd := h.cmd
	r.t.Cleanup(func() { kill(cmd) })
	return bufio.NewReader(output)
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

// start returns once the Hub is ready, at the address that it had before.
func (r *rig) start(h *hubProcess) {
	answer, err := r.launch(h).ReadString('\n')
	require.NoError(r.t, err)
	_, address, isReady := strings.Cut(answer, `"url":"http://`)
	require.True(r.t, isReady, answer)
	h.address, _, _ = strings.Cut(address, `"`)
}

// interruptMigration kills the first Hub part of the way through its schema, with a migration under way.
func (r *rig) interruptMigration() {
	files, err := fs.Glob(migrations.Files, "*.sql")
	require.NoError(r.t, err)
	version := func() (version int) {
		_ = r.observer.QueryRow(r.t.Context(), "select max(version_id) from goose_db_version").Scan(&version) // At first there is no table.
		return version
	}
	r.launch(r.hubs[0])
	wanted := 1 + r.random.IntN(len(files)/3)
	require.Eventually(r.t, func() bool { return version() >= wanted }, time.Minute, time.Millisecond)
	// The next migration then waits to record itself.
	hold, err := r.observer.Begin(r.t.Context())
	require.NoError(r.t, err)
	_, err = hold.Exec(r.t.Context(), "lock table goose_db_version in share mode")
	require.NoError(r.t, err)
	dbtest.AwaitBlockedBy(r.t, r.observer, hold)
	kill(r.hubs[0].cmd)
	require.NoError(r.t, hold.Rollback(r.t.Context()))
	require.Less(r.t, version(), len(files))
}
