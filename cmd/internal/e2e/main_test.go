package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/workspace"
)

// bin holds sinaris, built as a release is: with no cgo and no debugging data.
// It outlasts the run, which spares the next a link. A program also starts sooner from a disk's cache than from /dev/shm.
var bin string

func TestMain(m *testing.M) {
	isAlone := os.Getenv(dbtest.RunVariable) == ""
	status := dbtest.Main(withBinary{m})
	// Under make, testrun does this. After Ctrl-C, detached Hubs would live on, and write to the run's folder again.
	if folder := os.Getenv(dbtest.RunVariable); isAlone && folder != "" {
		process.KillMarked(runMark())
		_ = os.RemoveAll(folder) // A later run removes what this cannot.
	}
	os.Exit(status)
}

// runMark is the variable by which the Hubs that an interrupted run has left are found.
func runMark() string {
	return dbtest.RunVariable + "=" + os.Getenv(dbtest.RunVariable)
}

// withBinary builds sinaris before it runs the tests.
type withBinary struct{ tests *testing.M }

func (w withBinary) Run() int {
	var err error
	if bin, err = filepath.Abs("../../../.cache/bin"); err == nil {
		err = build("../../sinaris")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return w.tests.Run()
}

func build(path string) error {
	cmd := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -w", "-o", bin+"/", path)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return cmd.Run()
}

// shell is a user's terminal, with a home of its own and nothing else in its environment.
type shell struct {
	tb   testing.TB
	home string
	dir  string
	env  []string
}

// onlyProvider keeps commands from looking for an Ollama that no test has started.
const onlyProvider = "SINARIS_PROVIDERS=openai"

func newShell(tb testing.TB) shell {
	tb.Helper()
	s := shell{tb: tb, home: tb.TempDir(), dir: filepath.Join(tb.TempDir(), "project")}
	s.env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + s.home, "SINARIS_HOME=" + s.home, "SINARIS_LISTEN=127.0.0.1:0"}
	s.env = append(s.env, onlyProvider, runMark(), "TMPDIR="+os.TempDir())
	require.NoError(tb, os.Mkdir(s.dir, 0o755))
	tb.Cleanup(s.stopHub)
	return s
}

func (s shell) stopHub() {
	assert.NoError(s.tb, s.command(context.Background(), "hub", "stop").Run())
}

// withOutsideDatabase spares a test the second that a private cluster takes to create and migrate.
func (s shell) withOutsideDatabase() shell {
	url := dbtest.MigratedURL(s.tb)
	s.tb.Cleanup(s.stopHub) // This way it stops before its database is dropped.
	return s.with("SINARIS_DATABASE_URL=" + url)
}

func (s shell) with(variables ...string) shell {
	s.env = append(append([]string{}, s.env...), variables...)
	return s
}

func (s shell) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(bin, "sinaris"), args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// try runs a command with JSON output, and returns its data or its refusal.
func try[T any](s shell, args ...string) (data T, err error) {
	cmd := s.command(s.tb.Context(), append(args, "--format", "json")...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, exit := cmd.Output()
	var envelope struct {
		OK    bool
		Data  T
		Error *domain.Error
	}
	if err := json.Unmarshal(output, &envelope); err != nil || envelope.OK != (exit == nil) {
		return data, fmt.Errorf("sinaris %v: %w, with output %q and %q", args, exit, output, stderr.String())
	}
	if !envelope.OK {
		return data, envelope.Error
	}
	return envelope.Data, nil
}

func run[T any](s shell, args ...string) T {
	s.tb.Helper()
	data, err := try[T](s, args...)
	require.NoError(s.tb, err)
	return data
}

func (s shell) must(args ...string) {
	s.tb.Helper()
	run[struct{}](s, args...)
}

// project is a shell in a workspace, with its Hub running.
type project struct {
	shell
	hub       hub.Report
	workspace string
}

func (s shell) startProject() project {
	s.tb.Helper()
	report := run[hub.Report](s, "hub", "--detach")
	return project{shell: s, hub: report, workspace: run[workspace.Result](s, "init").Workspace.ID.String()}
}

// api is the workspace's API, for setting a scene faster than processes can.
func (p project) api(session string) client.Client {
	p.tb.Helper()
	tokens, err := config.Home{Data: p.home}.LocalTokens()
	require.NoError(p.tb, err)
	return client.Client{Server: p.hub.URL, Token: tokens.Personal, Session: session, Workspace: uuid.MustParse(p.workspace)}
}

func (s shell) allTasks(args ...string) (tasks []task.Summary) {
	s.tb.Helper()
	for cursor := new(""); cursor != nil; {
		page := run[domain.List[task.Summary]](s, append([]string{"task", "list", "--limit", "500", "--cursor", *cursor}, args...)...)
		tasks, cursor = append(tasks, page.Items...), page.NextCursor
	}
	return tasks
}

// drain has sessions claim and complete at once, each command a process, until nothing is ready.
// It returns how often each task was completed.
func (s shell) drain(sessions int) map[domain.TaskID]int {
	s.tb.Helper()
	completed := make([][]domain.TaskID, sessions)
	errs := domaintest.AtOnce(sessions, func(i int) error {
		alias := fmt.Sprintf("agent-%d", i+1)
		_, err := try[struct{}](s, "agent", "register", "--alias", alias)
		for agent := s.with("SINARIS_SESSION=" + alias); err == nil; {
			var claimed task.Result
			if claimed, err = try[task.Result](agent, "task", "claim"); err == nil {
				_, err = try[struct{}](agent, "task", "complete", claimed.Task.ID.String(), "--message", domaintest.Report)
				completed[i] = append(completed[i], claimed.Task.ID)
			}
		}
		return err
	})
	times := map[domain.TaskID]int{}
	for i, err := range errs {
		domaintest.Refused(s.tb, domain.NoReadyTask, err)
		for _, id := range completed[i] {
			times[id]++
		}
	}
	return times
}

// writeBacklog writes a beads file in the shape of a real one: epics of twenty tasks, chains within them,
// and one task that blocks every epic's fifth. With mostlyDone, four epics in five are closed.
func writeBacklog(tb testing.TB, tasks int, mostlyDone bool) string {
	tb.Helper()
	const line = `{"id":"b-%d","title":"Task %[1]d of a generated backlog","description":"%s","status":"%s","priority":%d,` +
		`"created_at":"2026-01-01T09:00:00Z","updated_at":"2026-01-02T09:00:00Z","dependencies":[%s]}` + "\n"
	edge := func(kind string, target int) string {
		return fmt.Sprintf(`{"type":"%s","depends_on_id":"b-%d"}`, kind, target)
	}
	description := bytes.Repeat([]byte("Some words about the work. "), 12)

	var file bytes.Buffer
	for i := range tasks {
		status, edges := "open", edge("parent-child", i-i%20)
		switch {
		case i%20 == 0:
			edges = ""
		case i%20 == 5:
			edges += "," + edge("blocks", 1)
		case i%20 > 12:
			edges += "," + edge("blocks", i-1)
		}
		if mostlyDone && i/20%5 != 4 {
			status = "closed"
		}
		fmt.Fprintf(&file, line, i, description, status, i%5, edges)
	}
	path := filepath.Join(tb.TempDir(), "issues.jsonl")
	require.NoError(tb, os.WriteFile(path, file.Bytes(), 0o644))
	return path
}
