package repo_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// folder is a real repository, with some files committed.
type folder struct {
	tb  testing.TB
	dir string
}

func newFolder(tb testing.TB) folder {
	tb.Helper()
	f := folder{tb, tb.TempDir()}
	f.sh(`git init -q -b main; git config user.name a; git config user.email a@example.com
		mkdir src docs; echo a >src/a.go; echo b >docs/b.md; echo '*.log' >.gitignore; git add -A; git commit -qm first`)
	return f
}

func (f folder) sh(script string) string {
	f.tb.Helper()
	cmd := exec.CommandContext(f.tb.Context(), "sh", "-ec", script)
	cmd.Dir = f.dir
	output, err := cmd.CombinedOutput()
	require.NoError(f.tb, err, string(output))
	return strings.TrimSpace(string(output))
}

func (f folder) open() repo.Repo {
	f.tb.Helper()
	opened, err := repo.Open(f.dir)
	require.NoError(f.tb, err)
	return opened
}

func (f folder) fingerprint(globs ...string) string {
	f.tb.Helper()
	fingerprint, err := f.open().Fingerprint(f.tb.Context(), globs)
	require.NoError(f.tb, err)
	return fingerprint
}

func TestEveryEditChangesTheFingerprintAndNoCommitDoes(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	seen := []string{f.fingerprint()}
	for _, edit := range []string{
		"echo x >src/a.go", "echo n >'new file'", "printf n >'-odd\nname*'", "chmod +x src/a.go", "rm docs/b.md", "mv src/a.go src/z.go",
		"ln -s nowhere link", "rm link; mkdir link; echo y >link/in", "rm -r link; echo f >link", "echo i >intent; git add -N intent",
		"echo '*.txt text' >.gitattributes; printf 'a\r\n' >dos.txt", "git config core.fileMode false; echo more >>src/z.go",
		"git init -q sub; cd sub; echo s >s; git add s; git -c user.name=a -c user.email=a@b commit -qm s; cd ..; git add sub",
	} {
		f.sh(edit)
		edited := f.fingerprint()
		assert.NotContains(t, seen, edited, edit)

		f.sh("git add -A")
		assert.Equal(t, edited, f.fingerprint(), "staged: "+edit)
		f.sh("git commit -qm next")
		assert.Equal(t, edited, f.fingerprint(), "committed: "+edit)
		seen = append(seen, edited)
	}
	f.sh("echo t >sub/s")
	assert.NotContains(t, seen, f.fingerprint())
}

func TestAFingerprintCoversOnlyItsPaths(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	ofSource, ofAll := f.fingerprint("src"), f.fingerprint()

	f.sh("echo x >out.log; mkdir .sinaris; echo x >.sinaris/plan.md")
	assert.Equal(t, ofAll, f.fingerprint())
	f.sh("echo x >docs/b.md; echo x >docs/c.md")
	assert.Equal(t, ofSource, f.fingerprint("src"))

	below := folder{t, filepath.Join(f.dir, "src")}
	before := below.fingerprint("*.go")
	f.sh("echo x >top.go")
	assert.Equal(t, before, below.fingerprint("*.go"))
	f.sh("echo x >src/a.go")
	assert.NotEqual(t, before, below.fingerprint("*.go"))
}

func TestReadingLeavesTheIndexAndTheStashAlone(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	const state = "cksum .git/index; git stash list; git --no-optional-locks status --short"
	f.sh("echo s >src/a.go; git stash -q; echo staged >src/a.go; git add src; echo unstaged >src/a.go; echo n >new; touch docs/b.md")
	before, objects := f.sh(state), f.sh("git count-objects")

	f.fingerprint()
	assert.Equal(t, objects, f.sh("git count-objects"))
	_, err := f.open().ChangeSince(t.Context(), repo.State{}, repo.Covering(nil))

	require.NoError(t, err)
	assert.Equal(t, before, f.sh(state))
}

func TestAFolderWithoutGitIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	_, err := repo.Open(dir)
	assert.ErrorContains(t, err, dir+" is not in a git repository")
}

func TestAFileCommittedWithCRLFHasOneFingerprintBeforeAndAfterACommit(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"git config core.autocrlf input", "git config core.autocrlf true", "echo '* text=auto' > .git/info/attributes"} {
		f := newFolder(t)
		f.sh(`printf 'a\r\n' > dos; git add dos; git commit -qm dos; mkdir -p .git/info; ` + setting + `; printf 'a\r\nb\r\n' > dos; printf 'c\r\n' > new`)
		before, err := f.open().Fingerprint(t.Context(), nil)
		require.NoError(t, err)
		f.sh("git add -A; git commit -qm more")
		after, err := f.open().Fingerprint(t.Context(), nil)
		require.NoError(t, err)
		assert.Equal(t, before, after, setting)
	}
}

func TestGlobsThatMatchNothingStandForEveryFile(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	before, err := f.open().Fingerprint(t.Context(), []string{"misspelt"})
	require.NoError(t, err)
	f.sh("echo edited > src/a.go")
	after, err := f.open().Fingerprint(t.Context(), []string{"misspelt"})
	require.NoError(t, err)
	assert.NotEqual(t, before, after)
}

func TestHooksRunForOurCommitAsTheyDoByHand(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sh(`mkdir -p .git/hooks; cat > .git/hooks/pre-commit <<'END'
#!/bin/sh
git diff --cached --name-only -- '*.go' > .git/seen
env | grep -E '^GIT_(LITERAL_PATHSPECS|OPTIONAL_LOCKS|CONFIG_PARAMETERS)=' >> .git/seen
exit 0
END
chmod +x .git/hooks/pre-commit; echo x > src/a.go; echo x > 'src/*.md'; echo x > src/other.md`)
	_, err := f.open().Commit(t.Context(), []string{"src/a.go", "src/*.md"}, "work")
	require.NoError(t, err)
	assert.Equal(t, "src/a.go", f.sh("cat .git/seen"))
	assert.Equal(t, "?? src/other.md", f.sh("git status --short"), "a path is still no pattern")
}

func TestANewFileOutsideASparseConeIsCommitted(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sh("git sparse-checkout set src; mkdir -p far; echo x > far/new")
	_, err := f.open().Commit(t.Context(), []string{"far/new"}, "work")
	require.NoError(t, err)
	assert.Equal(t, "far/new", f.sh("git show --name-only --format="))
}

// BenchmarkFingerprint takes that of 20,000 files, of which ten are changed and ten new, in turn with `git status`.
func BenchmarkFingerprint(b *testing.B) {
	const files, rounds = 20_000, 31
	f := newFolder(b)
	write := func(name string, i int) {
		path := filepath.Join(f.dir, fmt.Sprintf("package%d/%s%d.go", i/100, name, i))
		require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(b, os.WriteFile(path, []byte(strings.Repeat(time.Now().String(), 20)), 0o644))
	}
	for i := range files {
		write("file", i)
	}
	f.sh("git add -A; git -c gc.auto=0 commit -qm many; sleep 1; git status")
	for i := range 10 {
		write("file", i*1000)
		write("new", i*1000)
	}

	var ours, status []float64
	timed := func(work func()) float64 {
		start := time.Now()
		work()
		return time.Since(start).Seconds() * 1000
	}
	for range rounds {
		status = append(status, timed(func() { require.NoError(b, exec.CommandContext(b.Context(), "git", "-C", f.dir, "status").Run()) }))
		ours = append(ours, timed(func() { f.fingerprint() }))
	}
	slices.Sort(ours)
	slices.Sort(status)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours[rounds/2], "fingerprint-ms")
	b.ReportMetric(status[rounds/2], "status-ms")
	b.ReportMetric(ours[rounds/2]/status[rounds/2], "x-status")
}

func TestWritingThroughALinkInACopyLeavesTheOriginalAlone(t *testing.T) {
	t.Parallel()
	f, scratch := newFolder(t), folder{t, filepath.Join(t.TempDir(), "copy")}
	f.sh(`ln -s "$PWD/src" there; ln -s "$PWD/docs/new.md" not-yet; ln -s /dev/null outside`)

	_, err := f.open().CopyTo(t.Context(), scratch.dir)

	require.NoError(t, err)
	assert.Equal(t, "x\ny\n/dev/null", scratch.sh("echo x >there/out; echo y >not-yet; cat src/out docs/new.md; readlink outside"))
	assert.Empty(t, f.sh("git status --short src docs"))
}
