package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// generate writes a backlog in which tasks come in groups of twenty, each after the one before, and returns its path.
func generate(b *testing.B, format string, tasks int) string {
	b.Helper()
	if format == "beads" {
		return writeBacklog(b, tasks, true)
	}
	root, words := b.TempDir(), strings.Repeat("Some words about the work. ", 12)
	write := func(name, text string) {
		require.NoError(b, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(b, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	var groups []string
	for group := range tasks / 20 {
		var subtasks []string
		var boxes strings.Builder
		for i := range 20 {
			if id := 20*group + i; format == "backlog" {
				write(fmt.Sprintf("backlog/tasks/%d.md", id), fmt.Sprintf("---\nid: B-%d\ntitle: A task\ndependencies: [B-%d]\n---\n%s", id+1, max(id-i%2, 1), words))
			}
			subtasks = append(subtasks, fmt.Sprintf(`{"id": %d, "title": "A task", "details": %q, "dependencies": [%d]}`, i+1, words, i))
			fmt.Fprintf(&boxes, "- [ ] T%d A task\n  %s\n", i, words)
		}
		groups = append(groups, fmt.Sprintf(`{"id": "g%d", "title": "A group", "subtasks": [%s]}`, group, strings.Join(subtasks[1:], ",")))
		if format == "speckit" || format == "openspec" {
			_, list, _ := strings.Cut(boxes.String(), words+"\n")
			write(fmt.Sprint(map[string]string{"speckit": "specs/", "openspec": "changes/"}[format], group, "/tasks.md"), list)
		}
	}
	write("tasks.json", `{"tasks": [`+strings.Join(groups, ",\n")+"]}")
	return root
}

// measure reports the time and the peak memory of a whole command, and the peak of its Hub, which is started anew for it.
func (p project) measure(b *testing.B, name string, tasks int, args ...string) {
	b.Helper()
	p.must("hub", "stop")
	p = p.startProject()
	// A child's peak starts from that of its parent, so bring ours down.
	debug.FreeOSMemory()
	require.NoError(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o200))
	cmd := p.command(b.Context(), args...)
	elapsed := timed(b, cmd)
	b.ReportMetric(float64(elapsed.Microseconds())/float64(tasks), name+"-µs/task")
	b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, name+"-cli-MB")
	b.ReportMetric(memoryMB(b, p.hub.PID, "VmHWM"), name+"-hub-MB")
}

// BenchmarkImport imports a generated backlog of each format into a new Hub. That of beads is then exported, and imported into another,
// beside a COPY of the export's lines into an unindexed table.
func BenchmarkImport(b *testing.B) {
	for _, format := range []string{"beads", "taskmaster", "backlog", "openspec", "speckit"} {
		for _, size := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(format, "/", size), func(b *testing.B) {
				p := newShell(b).startProject()
				p.measure(b, "import", size, "import", format, generate(b, format, size))
				if b.ReportMetric(0, "ns/op"); format != "beads" {
					return
				}
				file, other := filepath.Join(p.dir, "export"), newShell(b).startProject()
				p.measure(b, "export", size, "export", "--output", file)
				other.measure(b, "restore", size, "import", "sinaris", file)
				b.ReportMetric(float64(timeCopy(b, other, file).Microseconds())/float64(size), "copy-µs/task")
			})
		}
	}
}

func timeCopy(b *testing.B, p project, path string) time.Duration {
	b.Helper()
	file, err := os.Open(path)
	require.NoError(b, err)
	defer file.Close()
	conn, err := pgx.Connect(b.Context(), p.ownDatabase("postgres"))
	require.NoError(b, err)
	defer conn.Close(b.Context())
	_, err = conn.Exec(b.Context(), "create table baseline (line jsonb)")
	require.NoError(b, err)

	start := time.Now()
	_, err = conn.PgConn().CopyFrom(b.Context(), file, `copy baseline from stdin (format csv, quote e'\x01', delimiter e'\x02')`)
	require.NoError(b, err)
	return time.Since(start)
}
