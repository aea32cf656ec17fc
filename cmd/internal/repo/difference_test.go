package repo_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

func (f folder) state() repo.State {
	f.tb.Helper()
	state, _, err := f.open().State(f.tb.Context(), repo.Everything)
	require.NoError(f.tb, err)
	return state
}

func (f folder) changeSince(base repo.State) repo.Change {
	f.tb.Helper()
	change, err := f.open().ChangeSince(f.tb.Context(), base, repo.Everything)
	require.NoError(f.tb, err)
	return change
}

func namesOf(change repo.Change) []string {
	return domain.Map(change.Files, func(file repo.ChangedFile) string { return file.Name })
}

func TestAChangeIsWhatDiffersFromTheClaimCommittedOrNot(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sh("echo earlier >docs/b.md; echo earlier >scratch")
	base := f.state()
	assert.Empty(t, f.changeSince(base).Files)

	own := f.sh("echo x >src/a.go; git commit -qm own src; git rev-parse HEAD")
	f.sh("echo y >other; git add other; git commit -qm other; echo z >src/new.go")
	change, err := f.open().ChangeSince(t.Context(), base, func(file string) bool { return file != "other" })

	require.NoError(t, err)
	assert.Equal(t, "main", change.Branch)
	assert.Equal(t, []string{"src/a.go", "src/new.go"}, namesOf(change))
	assert.Contains(t, change.Files[0].Diff, "-a\n+x\n")
	last, err := f.open().LastCommitOf(t.Context(), base, change.Commit, namesOf(change))
	require.NoError(t, err)
	assert.Equal(t, own, last)
}

func TestAChangeBeforeTheFirstCommitIsEveryFile(t *testing.T) {
	t.Parallel()
	f := folder{t, t.TempDir()}
	f.sh("git init -q; echo a >a")

	assert.Equal(t, []string{"a"}, namesOf(f.changeSince(repo.State{})))
}

func TestNothingHidesAFilesDiff(t *testing.T) {
	t.Parallel()
	top := newFolder(t)
	top.sh("cd src; echo a >link; echo a >mode; echo a >old; git add -A; git commit -qm more")
	f := folder{t, filepath.Join(top.dir, "src")}
	base := f.state()
	f.sh(`printf 'a.go -diff\nconverted diff=quiet\n' >.gitattributes; git config diff.quiet.textconv true; echo unseen >a.go; echo secret >converted
		ln -sf a.go link; chmod +x mode; mv old 'new "name"'; echo 'diff --git a/x b/x' >patch; echo outside >../docs/b.md; echo last >z
		git replace $(git hash-object -w z) $(git rev-parse HEAD:src/a.go)`)

	shown := map[string]string{}
	for _, file := range f.changeSince(base).Files {
		shown[file.Name] = file.Diff
		assert.False(t, file.IsCut, file.Name)
	}

	want := map[string]string{
		".gitattributes": "+a.go -diff", "a.go": "+unseen", "converted": "+secret", "link": "new file mode 120000", "mode": "new mode 100755",
		`new "name"`: "+a", "old": "-a", "patch": "+diff --git", "z": "+last", "../docs/b.md": "+++ b/../docs/b.md",
	}
	assert.Len(t, shown, len(want))
	for name, text := range want {
		assert.Contains(t, shown[name], text, name)
	}
}

func TestALargeFileIsNamedAndCountsInAChangesIDWhichACommitKeeps(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	base := f.state()
	f.sh("head -c 4200000 /dev/zero >huge; yes line | head -c 400000 >large; echo z >small")
	first := f.changeSince(base)
	assert.Equal(t, []bool{true, true, false}, domain.Map(first.Files, func(file repo.ChangedFile) bool { return file.IsCut }))
	assert.True(t, strings.HasSuffix(first.Files[1].Diff, "+line\n"))

	f.sh("echo more >>huge")
	second := f.changeSince(base)
	assert.NotEqual(t, first.ID, second.ID)
	f.sh("git add -A; git commit -qm all")
	committed := f.changeSince(base)
	assert.Equal(t, second.ID, committed.ID)
	assert.Contains(t, committed.Files[2].Diff, "+z\n")
}
