package e2e_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
)

// The benchmarks take their own samples and report medians, so they run with -benchtime 1x.
// Each Hub has its private Postgres, with fsync and synchronous commit on.

func timed(b *testing.B, cmd *exec.Cmd) (time.Duration, []byte) {
	b.Helper()
	var output bytes.Buffer
	cmd.Stdout = &output
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	require.NoError(b, err, output.String())
	return elapsed, output.Bytes()
}

func medianMS(samples []time.Duration) float64 {
	slices.Sort(samples)
	return float64(samples[len(samples)/2]) / float64(time.Millisecond)
}

// BenchmarkClaim times whole `sinaris task claim` processes among 10,000 tasks, in a small git repository,
// in turn with a bare Go program that makes one GET of the same Hub.
func BenchmarkClaim(b *testing.B) {
	const rounds = 300
	require.NoError(b, build("./testdata/bare"))
	s := newShell(b)
	require.NoError(b, s.sh("git init -q; touch README; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm first"))
	p := s.startProject()
	p.must("import", "beads", writeBacklog(b, 10_000, false))
	p.must("agent", "register", "--alias", "bench")
	complete := client.Post("/tasks/current/complete", task.FinishRequest{Message: domaintest.Report})

	var claims, bare []time.Duration
	largest := 0
	for range rounds {
		baseline := exec.CommandContext(b.Context(), filepath.Join(bin, "bare"), p.hub.URL+"/healthz")
		baseline.Env = p.env
		elapsed, _ := timed(b, baseline)
		bare = append(bare, elapsed)

		elapsed, reply := timed(b, p.command(b.Context(), "task", "claim", "--session", "bench", "--format", "json"))
		claims, largest = append(claims, elapsed), max(largest, len(reply))

		_, err := client.Call[struct{}](b.Context(), p.api("bench"), complete)
		require.NoError(b, err)
		// Let the Hub number the completion's events, so that the work slows neither program.
		_, err = client.Call[struct{}](b.Context(), p.api(""), client.Get("/events?limit=1", nil))
		require.NoError(b, err)
		time.Sleep(10 * time.Millisecond)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMS(claims), "claim-ms")
	b.ReportMetric(medianMS(bare), "bare-ms")
	b.ReportMetric(medianMS(claims)/medianMS(bare), "x-bare")
	b.ReportMetric(float64(largest), "reply-bytes")
}

// BenchmarkToolHook times whole `sinaris hook claude tool` processes of a session that holds a task,
// in turn with the `sinaris task show` of that task.
func BenchmarkToolHook(b *testing.B) {
	const rounds = 300
	p := newShell(b).startProject()
	p.must("import", "beads", writeBacklog(b, 10_000, false))
	inHost := p.with("CLAUDE_CODE_SESSION_ID=bench")
	id := run[task.Result](inHost, "task", "claim").Task.ID.String()

	var hooks, calls []time.Duration
	for range rounds {
		hook := inHost.command(b.Context(), "hook", "claude", "tool")
		hook.Stdin = strings.NewReader(`{"session_id":"bench","transcript_path":"t","tool_response":"` + strings.Repeat("output ", 500) + `"}`)
		elapsed, _ := timed(b, hook)
		hooks = append(hooks, elapsed)
		elapsed, _ = timed(b, inHost.command(b.Context(), "task", "show", id, "--format", "json"))
		calls = append(calls, elapsed)
	}
	require.NotEmpty(b, p.sessions()[0].Transcript, "no hook reached the Hub")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMS(hooks), "hook-ms")
	b.ReportMetric(medianMS(calls), "call-ms")
}

// BenchmarkImport times whole `sinaris import beads` processes, each into a new Hub, beside a COPY
// of the same lines into an unindexed table of the same Postgres.
func BenchmarkImport(b *testing.B) {
	const rounds = 3
	for _, size := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			file := writeBacklog(b, size, true)
			var imports, copies []time.Duration
			for range rounds {
				p := newShell(b).startProject()
				elapsed, _ := timed(b, p.command(b.Context(), "import", "beads", file))
				imports, copies = append(imports, elapsed), append(copies, timeCopy(b, p, file))
				p.must("hub", "stop")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMS(imports), "import-ms")
			b.ReportMetric(medianMS(copies), "copy-ms")
			b.ReportMetric(1000*medianMS(imports)/float64(size), "µs/task")
		})
	}
}

// BenchmarkWideEpic completes the last dependency of an epic that has as many dependencies as children,
// which makes every child ready at once. The time for each child should not grow with their number.
func BenchmarkWideEpic(b *testing.B) {
	for _, size := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			epic := task.Record{ExternalID: "epic", Title: "t", Status: task.Open}
			var records []task.Record
			for i := range size {
				blocker := task.Record{ExternalID: fmt.Sprint("blocker-", i), Title: "t", Status: task.Done}
				epic.DependsOn = append(epic.DependsOn, blocker.ExternalID)
				records = append(records, task.Record{ExternalID: fmt.Sprint("child-", i), Title: "t", Status: task.Open, Parent: "epic"}, blocker)
			}
			records[len(records)-1].Status = task.Open
			p := newShell(b).startProject()
			_, err := client.Call[struct{}](b.Context(), p.api(""), client.Post("/imports", task.ImportRequest{Format: "x", Records: append(records, epic)}))
			require.NoError(b, err)
			p.must("task", "claim")

			elapsed, _ := timed(b, p.command(b.Context(), "task", "complete", "--message", domaintest.Report))

			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(elapsed.Milliseconds()), "complete-ms")
			b.ReportMetric(float64(elapsed.Microseconds())/float64(size), "µs/child")
		})
	}
}

func timeCopy(b *testing.B, p project, file string) time.Duration {
	b.Helper()
	content, err := os.ReadFile(file)
	require.NoError(b, err)
	conn, err := pgx.Connect(b.Context(), p.ownDatabase("postgres"))
	require.NoError(b, err)
	defer conn.Close(b.Context())
	_, err = conn.Exec(b.Context(), "create table baseline (line jsonb)")
	require.NoError(b, err)

	start := time.Now()
	_, err = conn.PgConn().CopyFrom(b.Context(), strings.NewReader(string(content)), "copy baseline from stdin")
	require.NoError(b, err)
	return time.Since(start)
}

// BenchmarkSaveDesign times whole `sinaris phase save` processes for a design of 200 tasks, first new and
// then with every task edited, in turn with a design of one task. All join one milestone, which grows to 3,000 tasks.
func BenchmarkSaveDesign(b *testing.B) {
	const rounds = 15
	p := newShell(b).startProject()
	p.must("milestone", "create", "--key", "m", "--title", "A milestone")
	save := func(file document.File) time.Duration {
		path := filepath.Join(p.dir, filepath.Base(file.Path))
		require.NoError(b, os.WriteFile(path, []byte(file.Content), 0o644))
		elapsed, _ := timed(b, p.command(b.Context(), "phase", "save", path))
		return elapsed
	}
	tasks := []string{"t0", "t1 t0"}
	for i := len(tasks); i < 200; i++ {
		tasks = append(tasks, fmt.Sprintf("t%d t%d t%d", i, i-1, i/2-1))
	}

	var one, fresh, edited []time.Duration
	for round := range rounds {
		design := domaintest.Design(fmt.Sprint("large-", round), "milestone: m", tasks...)
		one = append(one, save(domaintest.Design(fmt.Sprint("small-", round), "milestone: m", "only")))
		fresh = append(fresh, save(design))
		edited = append(edited, save(domaintest.Edited(design, "works", "flies")))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMS(fresh), "new-ms")
	b.ReportMetric(medianMS(edited), "edited-ms")
	b.ReportMetric(medianMS(one), "one-task-ms")
}
