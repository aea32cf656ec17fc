package e2e_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// copyGoSource fills a folder with real code: Go's own, as often over as it takes. It returns the bytes written.
func copyGoSource(b *testing.B, target string, files int) (size int) {
	b.Helper()
	root, err := exec.CommandContext(b.Context(), "go", "env", "GOROOT").Output()
	require.NoError(b, err)
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	for round := 0; files > 0; round++ {
		require.NoError(b, fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || files == 0 || entry.IsDir() || filepath.Ext(path) != ".go" || strings.Contains(path, "vendor/") {
				return err
			}
			content, err := fs.ReadFile(source, path)
			copied := filepath.Join(target, fmt.Sprint("part", round), path)
			files, size = files-1, size+len(content)
			return errors.Join(err, os.MkdirAll(filepath.Dir(copied), 0o755), os.WriteFile(copied, content, 0o644))
		}))
	}
	return size
}

// BenchmarkSearch times whole processes among 10,000 files and 5,000 commits, in a workspace whose Hub is running.
func BenchmarkSearch(b *testing.B) {
	const rounds = 31
	s := newShell(b)
	size := copyGoSource(b, s.dir, 10_000)
	require.NoError(b, s.sh(`git init -q -b main
		git ls-files --others | awk 'NR <= 5000 { print "commit refs/heads/main\ncommitter a <a@example.com> " NR " +0000\ndata <<END\nMend " $0 "\nEND"
			print "M 644 inline " $0 "\ndata 0" }' | git fast-import --quiet
		sleep 2; git add -A; git -c gc.auto=0 -c user.name=a -c user.email=a@example.com commit -qm all`))
	p := s.startProject()
	learning := timed(b, p.command(b.Context(), "learn"))

	var searches, edited, greps []time.Duration
	for round := range rounds {
		elapsed := timed(b, p.command(b.Context(), "search", "close idle connections after a timeout"))
		searches = append(searches, elapsed)

		require.NoError(b, p.sh(fmt.Sprintf("echo '// Edit %d.' >> part0/net/http/transport.go", round)))
		elapsed = timed(b, p.command(b.Context(), "search", "close idle connections after a timeout"))
		edited = append(edited, elapsed)
		require.NoError(b, p.sh("touch -t 202001010000 part0/net/http/transport.go"))
		p.must("learn")

		grep := exec.CommandContext(b.Context(), "git", "grep", "-il", "idle connections")
		grep.Dir, grep.Env = p.dir, p.env
		elapsed = timed(b, grep)
		greps = append(greps, elapsed)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(size)/1e6, "source-MB")
	b.ReportMetric(learning.Seconds(), "learn-s")
	b.ReportMetric(medianMS(searches), "search-ms")
	b.ReportMetric(medianMS(edited), "after-edit-ms")
	b.ReportMetric(medianMS(greps), "git-grep-ms")
}
