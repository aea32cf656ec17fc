package index

import (
	"cmp"
	"flag"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"
)

var repositories = flag.String("repositories", "../../..", "the git repositories that BenchmarkRetrieval runs on, with spaces between them")

const trialCount, trialDepth = 200, 10

// trial is a past commit: can its subject find the files that it went on to change?
type trial struct {
	id, subject string
	files       []string
}

func git(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	options := []string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "safe.directory=*", "-c", "core.quotePath=false"}
	output, err := exec.CommandContext(tb.Context(), "git", append(options, args...)...).CombinedOutput()
	require.NoError(tb, err, "%s", output)
	return string(output)
}

func noProgress(int64) func(int) { return func(int) {} }

// trialsOf returns the latest commits that changed or deleted one to five files, oldest first.
func trialsOf(tb testing.TB, dir string, count int) (trials []trial) {
	tb.Helper()
	log := git(tb, dir, "log", "--no-merges", "--no-renames", "--diff-filter=MD", "--name-only", "--max-count=5000", "--format=%x00%H %s")
	for entry := range strings.SplitSeq(log, "\x00") {
		lines := strings.FieldsFunc(entry, func(r rune) bool { return r == '\n' })
		if len(lines) >= 2 && len(lines) <= 6 && len(trials) < count {
			id, subject, _ := strings.Cut(lines[0], " ")
			trials = append(trials, trial{id, subject, lines[1:]})
		}
	}
	slices.Reverse(trials)
	return trials
}

// replay hands each trial over with the index of its commit's parent, in a clone of its own.
func replay(tb testing.TB, repository string, count int, try func(*Index, trial)) {
	tb.Helper()
	dir := tb.TempDir()
	git(tb, ".", "clone", "--quiet", "--shared", "--no-checkout", repository, dir)
	x, err := Open(tb.Context(), tb.TempDir(), dir)
	require.NoError(tb, err)
	defer x.Close()
	trials := trialsOf(tb, dir, count)
	require.NotEmpty(tb, trials, "it has no commit that changed one to five files")
	for _, t := range trials {
		git(tb, dir, "checkout", "--quiet", "--force", "--detach", t.id+"^")
		_, err := x.Refresh(tb.Context(), noProgress)
		require.NoError(tb, err)
		try(x, t)
	}
}

// plainBM25 ranks by the files' text alone, with the same files, words and stems.
func plainBM25(tb testing.TB, x *Index, query string) (paths []string) {
	tb.Helper()
	require.NoError(tb, x.view(func(tx *bbolt.Tx) error {
		r, err := newRanking(tx, query)
		r.weighTerms()
		slices.SortStableFunc(r.files, func(a, b *candidate) int { return cmp.Compare(b.signals[byText], a.signals[byText]) })
		for _, f := range r.files[:min(len(r.files), trialDepth)] {
			paths = append(paths, f.path)
		}
		return err
	}))
	return paths
}

func (t trial) recall(found []string) (share float64) {
	for _, file := range t.files {
		if slices.Contains(found, file) {
			share += 1 / float64(len(t.files))
		}
	}
	return share
}

func pathsFor(tb testing.TB, x *Index, query string) (paths []string) {
	tb.Helper()
	found, err := x.Search(Query{Text: query, Limit: trialDepth})
	require.NoError(tb, err)
	for _, hit := range found.Hits {
		paths = append(paths, hit.Path)
	}
	return paths
}

func BenchmarkRetrieval(b *testing.B) {
	for repository := range strings.FieldsSeq(*repositories) {
		repository, err := filepath.Abs(repository)
		require.NoError(b, err)
		b.Run(filepath.Base(repository), func(b *testing.B) {
			var trials, ours, plain float64
			replay(b, repository, trialCount, func(x *Index, t trial) {
				trials++
				ours += t.recall(pathsFor(b, x, t.subject))
				plain += t.recall(plainBM25(b, x, t.subject))
			})
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(trials, "commits")
			b.ReportMetric(100*ours/trials, "%recall@10")
			b.ReportMetric(100*plain/trials, "%bm25-recall@10")
		})
	}
}
