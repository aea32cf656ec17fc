package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
)

// BenchmarkWorktree times whole `sinaris task claim --worktree` processes among 20,000 files, in turn with `git worktree add`.
// A first worktree has no spare to start from. A reused one follows a task that has changed ten files and landed.
func BenchmarkWorktree(b *testing.B) {
	for _, setup := range []string{"", "cat package0/file0.go"} {
		b.Run(map[bool]string{true: "no set-up", false: "a set-up"}[setup == ""], func(b *testing.B) {
			const files, rounds = 20_000, 7
			s := newShell(b)
			for i := range files {
				path := filepath.Join(s.dir, fmt.Sprintf("package%d/file%d.go", i/100, i))
				require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o755))
				require.NoError(b, os.WriteFile(path, []byte(strings.Repeat(fmt.Sprintln("line of file", i), 20+i%200)), 0o644))
			}
			require.NoError(b, s.sh(newRepository+"; git config gc.auto 0"))
			p := s.startProject()
			p.must("init", "--setup-command", setup)
			require.NoError(b, p.sh("git add -A; git commit -qm many; git gc -q"))

			samples := map[string][]time.Duration{}
			sample := func(name string, cmd *exec.Cmd) {
				require.NoError(b, p.sh("sync")) // The last step's writes are not to slow this one.
				samples[name] = append(samples[name], timed(b, cmd))
			}
			for round := range rounds {
				bare := exec.CommandContext(b.Context(), "git", "worktree", "add", "--quiet", "-b", fmt.Sprint("bare", round), filepath.Join(b.TempDir(), "tree"))
				bare.Dir, bare.Env = p.dir, p.env
				sample("git", bare)
				for _, name := range []string{"first", "reused"} {
					id := run[task.Result](p.shell, "task", "create", "--title", "t").Task.ID.String()
					sample(name, p.command(b.Context(), "task", "claim", "--worktree"))
					require.NoError(b, p.sh(enterWorktree(id)+"; for file in package7/file70?.go; do echo more >> $file; done; git commit -qam work"))
					p.must("task", "complete", "--message", domaintest.Report)
					p.must("task", "land", id)
				}
				// The spare is put aside and not deleted, since a disk that has just freed many files is slow to make new ones.
				require.NoError(b, p.sh(fmt.Sprintf("mv %s/worktrees/*/.spare %s; sinaris worktree prune --spares", p.home, b.TempDir())))
			}
			b.ReportMetric(0, "ns/op")
			for name, times := range samples {
				if b.ReportMetric(medianMS(times), name+"-ms"); name != "git" {
					b.ReportMetric(medianMS(times)/medianMS(samples["git"]), name+"-x-git")
				}
			}
		})
	}
}
