package e2e_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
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

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

func (s shell) postgresPIDFile() string {
	return filepath.Join(s.home, "postgres", "data", "postmaster.pid")
}

func (s shell) postgresPID() int {
	s.tb.Helper()
	content, err := os.ReadFile(s.postgresPIDFile())
	require.NoError(s.tb, err)
	pid, err := strconv.Atoi(strings.Fields(string(content))[0])
	require.NoError(s.tb, err)
	return pid
}

func (s shell) awaitNoHub() {
	s.tb.Helper()
	require.Eventually(s.tb, func() bool {
		_, err := try[struct{}](s, "hub", "status")
		return err != nil && err.Error() == "no Hub is running"
	}, time.Minute, 10*time.Millisecond)
}

func TestHubsThatStartAtOnceBecomeOneWithOnePostgres(t *testing.T) {
	t.Parallel()
	s := newShell(t)

	reports := make([]hub.Report, 4)
	errs := AtOnce(len(reports), func(i int) (err error) {
		reports[i], err = try[hub.Report](s, "hub", "--detach")
		return err
	})

	require.NoError(t, errors.Join(errs...))
	started := 0
	for _, report := range reports {
		assert.Equal(t, reports[0].Presence, report.Presence)
		assert.NotEmpty(t, report.LoginURL)
		if !report.AlreadyRunning {
			started++
		}
	}
	assert.Equal(t, 1, started)
	log, err := os.ReadFile(filepath.Join(s.home, "postgres", "postgres.log"))
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(log), "ready to accept connections"))

	tokens, err := os.Stat(filepath.Join(s.home, "tokens.json"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), tokens.Mode().Perm())

	postgres := s.postgresPID()
	s.must("hub", "stop")
	require.ErrorIs(t, syscall.Kill(postgres, 0), syscall.ESRCH)
}

func TestAfterAKillTheNextStartJustWorks(t *testing.T) {
	t.Parallel()
	p := newShell(t).startProject()
	p.must("task", "create", "--title", "survivor")

	require.NoError(t, syscall.Kill(p.hub.PID, syscall.SIGKILL))
	p.awaitNoHub()

	assert.False(t, run[hub.Report](p.shell, "hub", "--detach").AlreadyRunning)
	assert.Equal(t, "survivor", run[task.Detail](p.shell, "task", "show", "T-1").Task.Title)
}

func TestAfterACrashWhosePidsAndPortNowBelongToOthersNothingReachesThem(t *testing.T) {
	t.Parallel()
	p := newShell(t).startProject()
	p.must("task", "create", "--title", "survivor")
	pidFile, err := os.ReadFile(p.postgresPIDFile())
	require.NoError(t, err)
	postgres := p.postgresPID()
	require.NoError(t, syscall.Kill(p.hub.PID, syscall.SIGSTOP))
	require.NoError(t, syscall.Kill(postgres, syscall.SIGKILL))
	require.NoError(t, syscall.Kill(p.hub.PID, syscall.SIGKILL))
	p.awaitNoHub()

	// Postgres takes a pid for a live server only if its own account can signal it.
	owner, err := os.Stat(p.postgresPIDFile())
	require.NoError(t, err)
	account := owner.Sys().(*syscall.Stat_t)
	bystander := exec.CommandContext(t.Context(), "sleep", "600")
	bystander.Dir = "/"
	bystander.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: account.Uid, Gid: account.Gid, NoSetGroups: true}}
	require.NoError(t, bystander.Start())
	var requests atomic.Int64
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer stranger.Close()
	reused := strings.Replace(string(pidFile), strconv.Itoa(postgres), strconv.Itoa(bystander.Process.Pid), 1)
	require.NoError(t, os.WriteFile(p.postgresPIDFile(), []byte(reused), 0o600))
	presence := fmt.Sprintf(`{"url": %q, "pid": %d}`, stranger.URL, bystander.Process.Pid)
	require.NoError(t, os.WriteFile(filepath.Join(p.home, "hub.json"), []byte(presence), 0o600))

	_, err = try[struct{}](p.shell, "task", "list")
	Refused(t, domain.HubUnreachable, err)
	p.must("hub", "stop")
	p.must("hub", "--detach")

	assert.Equal(t, "survivor", run[task.Detail](p.shell, "task", "show", "T-1").Task.Title)
	assert.Zero(t, requests.Load())
	require.NoError(t, bystander.Process.Signal(syscall.SIGUSR1))
	require.EqualError(t, bystander.Wait(), "signal: user defined signal 1", "nothing else may have signalled it")
}

func TestAStoppingHubFinishesTheRequestsInFlight(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	s := newShell(t).with("SINARIS_DATABASE_URL=" + url)
	foreground := s.command(t.Context(), "hub", "--format", "json")
	output, err := foreground.StdoutPipe()
	require.NoError(t, err)
	log, err := foreground.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, foreground.Start())
	require.NoError(t, json.NewDecoder(output).Decode(new(struct{})))
	s.must("init")
	s.must("task", "create", "--title", "before")

	pool := dbtest.Open(t, url)
	blocker, err := pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = blocker.Exec(t.Context(), "select from tasks for update")
	require.NoError(t, err)
	edited := make(chan error)
	go func() {
		_, err := try[struct{}](s, "task", "update", "T-1", "--title", "after")
		edited <- err
	}()
	dbtest.AwaitBlockedBy(t, pool, blocker)

	require.NoError(t, foreground.Process.Signal(os.Interrupt))
	line, err := bufio.NewReader(log).ReadString('\n')
	require.NoError(t, err)
	require.Contains(t, line, "stopping")
	require.NoError(t, blocker.Rollback(t.Context()))

	require.NoError(t, <-edited)
	require.NoError(t, foreground.Wait())
}

func TestAHubThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	first := newShell(t).with("SINARIS_DATABASE_URL=" + url)
	taken := strings.TrimPrefix(run[hub.Report](first, "hub", "--detach").URL, "http://")
	dbtest.AddMigration(t, dbtest.Open(t, url), 9999)

	for cause, args := range map[string][]string{
		"schema is at version 9999": {"--database-url", url},
		"address already in use":    {"--database-url", url, "--listen", taken},
		`database "absent"`:         {"--database-url", url + "&dbname=absent"},
		"not the address of a Hub":  {"--database-url", url, "--public-url", "hub.example.com"},
	} {
		_, err := try[hub.Report](newShell(t), append([]string{"hub", "--detach"}, args...)...)
		require.ErrorContains(t, err, cause)
		assert.NotEqual(t, domain.Internal, domain.CodeOf(err))
	}
}

func TestStopsThatRunAtOnceDoNotTakeEachOtherForTheHub(t *testing.T) {
	t.Parallel()
	s := newShell(t)

	require.NoError(t, errors.Join(AtOnce(40, func(int) error {
		_, err := try[struct{}](s, "hub", "stop")
		return err
	})...))
}
