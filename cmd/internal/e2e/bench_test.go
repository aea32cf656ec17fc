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

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// The benchmarks take their own samples and report medians, so they run with -benchtime 1x.
// Each Hub has its private Postgres, with fsync and synchronous commit on.

func timed(b *testing.B, cmd *exec.Cmd) time.Duration {
	b.Helper()
	var output bytes.Buffer
	cmd.Stdout = &output
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	require.NoError(b, err, output.String())
	return elapsed
}

func medianMS(samples []time.Duration) float64 {
	slices.Sort(samples)
	return float64(samples[len(samples)/2]) / float64(time.Millisecond)
}

// BenchmarkCommands times whole processes among 10,000 tasks, in a small git repository, in turn with a bare Go program
// that makes one GET of the same Hub.
func BenchmarkCommands(b *testing.B) {
	const rounds = 300
	require.NoError(b, build("./testdata/bare"))
	s := newShell(b)
	require.NoError(b, s.sh("touch README; "+newRepository+"; git add -A; git commit -qm second"))
	p := s.startProject()
	p.must("import", "beads", writeBacklog(b, 10_000, false))
	inHost := p.with("CLAUDE_CODE_SESSION_ID=bench")
	complete := postRequest("/tasks/current/complete", lifecycle.FinishRequest{Message: domaintest.Report})

	samples := map[string][]time.Duration{}
	sample := func(name string, cmd *exec.Cmd) {
		// Let the Hub number the last write's events, so that the work slows no program.
		get(b, p.api(""), "/events?limit=1")
		time.Sleep(10 * time.Millisecond)
		elapsed := timed(b, cmd)
		samples[name] = append(samples[name], elapsed)
	}
	for range rounds {
		bare := exec.CommandContext(b.Context(), filepath.Join(bin, "bare"), p.hub.URL+"/healthz")
		bare.Env = p.env
		sample("bare", bare)
		sample("claim", inHost.command(b.Context(), "task", "claim", "--format", "json"))
		sample("show", inHost.command(b.Context(), "task", "show", "current", "--format", "json"))
		hook := inHost.command(b.Context(), "hook", "claude", "tool")
		hook.Stdin = strings.NewReader(`{"session_id":"bench","transcript_path":"t","tool_response":"` + strings.Repeat("output ", 500) + `"}`)
		sample("hook", hook)
		_, err := callAPI[struct{}](b.Context(), p.api("claude:bench"), complete)
		require.NoError(b, err)
	}
	require.NotEmpty(b, p.sessions()[0].Transcript, "no hook reached the Hub")
	b.ReportMetric(0, "ns/op")
	for name, times := range samples {
		if b.ReportMetric(medianMS(times), name+"-ms"); name != "bare" {
			b.ReportMetric(medianMS(times)/medianMS(samples["bare"]), name+"-x-bare")
		}
	}
}

func get(b *testing.B, c client.Client, path string) {
	b.Helper()
	_, err := callAPI[struct{}](b.Context(), c, getRequest(path, nil))
	require.NoError(b, err)
}

// BenchmarkStart times a later `sinaris hub --detach` with 10,000 tasks, until it is ready. The baseline has its Postgres running already.
func BenchmarkStart(b *testing.B) {
	const rounds = 11
	p, outside := newShell(b).startProject(), newShell(b).withOutsideDatabase()
	p.must("import", "beads", writeBacklog(b, 10_000, true))
	outside.must("hub", "--detach")
	samples := make([][]time.Duration, 2)
	for range rounds {
		for i, s := range []shell{p.shell, outside} {
			s.must("hub", "stop")
			elapsed := timed(b, s.command(b.Context(), "hub", "--detach"))
			samples[i] = append(samples[i], elapsed)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMS(samples[0]), "start-ms")
	b.ReportMetric(medianMS(samples[1]), "outside-postgres-ms")
}

// BenchmarkWideEpic completes the last dependency of an epic that has as many dependencies as children,
// which makes every child ready at once. The time for each child should not grow with their number.
func BenchmarkWideEpic(b *testing.B) {
	for _, size := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			epic := importing.Record{ExternalID: "epic", Title: "t", Status: task.Open}
			var records []importing.Record
			for i := range size {
				blocker := importing.Record{ExternalID: fmt.Sprint("blocker-", i), Title: "t", Status: task.Done}
				epic.DependsOn = append(epic.DependsOn, blocker.ExternalID)
				records = append(records, importing.Record{ExternalID: fmt.Sprint("child-", i), Title: "t", Status: task.Open, Parent: "epic"}, blocker)
			}
			records[len(records)-1].Status = task.Open
			p := newShell(b).startProject()
			_, err := callAPI[struct{}](b.Context(), p.api(""), postRequest("/imports", importing.ImportRequest{Format: "x", Records: append(records, epic)}))
			require.NoError(b, err)
			p.must("task", "claim")

			elapsed := timed(b, p.command(b.Context(), "task", "complete", "--message", domaintest.Report))

			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(elapsed.Milliseconds()), "complete-ms")
			b.ReportMetric(float64(elapsed.Microseconds())/float64(size), "µs/child")
		})
	}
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
		elapsed := timed(b, p.command(b.Context(), "phase", "save", path))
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
