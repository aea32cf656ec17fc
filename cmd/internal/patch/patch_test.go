package patch_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
)

type bench struct {
	t     *testing.T
	place repo.Repo
}

func newBench(t *testing.T, script string) bench {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, exec.CommandContext(t.Context(), "git", "init", "-q", dir).Run())
	place, err := repo.Open(dir)
	require.NoError(t, err)
	b := bench{t, place}
	b.sh(script)
	return b
}

func (b bench) sh(script string) string {
	b.t.Helper()
	cmd := exec.CommandContext(b.t.Context(), "sh", "-ec", script)
	cmd.Dir = b.place.Root()
	output, err := cmd.CombinedOutput()
	require.NoError(b.t, err, "%s: %s", script, output)
	return string(output)
}

func (b bench) picture() string {
	b.t.Helper()
	return b.sh(`find . -name .git -prune -o -type f -exec cksum {} + -perm -100 -print -o -print | sort`)
}

func (b bench) draft() *patch.Draft {
	b.t.Helper()
	d, err := patch.NewDraft(b.t.Context(), b.place, nil)
	require.NoError(b.t, err)
	b.t.Cleanup(func() { assert.NoError(b.t, d.Close()) })
	return d
}

func (b bench) checkout() patch.Checkout {
	b.t.Helper()
	c, err := patch.Lock(b.place)
	require.NoError(b.t, err)
	b.t.Cleanup(func() { assert.NoError(b.t, c.Close()) })
	return c
}

func recorded() error { return nil }

func TestAPatchDoesWhatItsDiffSaysAndRollsBackExactly(t *testing.T) {
	t.Parallel()
	b := newBench(t, `mkdir d empty; printf 'a\r\nb\r\n' > crlf; printf '\357\273\277a\nb' > 'd/b o m'; echo a > run; chmod +x run; : > nothing`)
	c, before := b.checkout(), b.picture()
	names := rapid.SampledFrom([]string{"crlf", "d/b o m", "run", "nothing", "new", "n/é w/file", "empty/file", "n"})
	texts := rapid.SampledFrom([]string{"", "a", "b\n", "a\nb\n", "x\r\ny\n", "++ b\n-- a\n"})
	for seed := range 40 {
		d := b.draft()
		for edit := range 5 {
			// Some of these are refused, which must leave the draft sound.
			at := 100*seed + 4*edit
			switch name, text := names.Example(at), texts.Example(at+1); (seed + edit) % 4 {
			case 0:
				_ = d.Write(t.Context(), name, text, new(seed%3 == 0))
			case 1:
				_ = d.Replace(name, "a", text)
			case 2:
				_ = d.Delete(name)
			default:
				_ = d.Rename(t.Context(), name, names.Example(at+2))
			}
		}
		p, other := d.Patch(), bench{t: t}
		root, err := patch.Patch{}.CopyOnto(t.Context(), b.place, filepath.Join(t.TempDir(), "copy"))
		require.NoError(t, err)
		other.place, _ = repo.Open(root)
		require.NoError(t, os.WriteFile(filepath.Join(root, ".git", "diff"), []byte(p.Diff()), 0o600))
		other.sh("git apply --allow-empty --whitespace=nowarn .git/diff || { cat .git/diff; false; }")

		if len(p) == 0 {
			continue
		}
		require.NoError(t, c.Apply(t.Context(), patch.Act{}, p, recorded))
		const files = `find . -name .git -prune -o -type f -exec cksum {} + -perm -100 -print | sort`
		require.Equal(t, other.sh(files), b.sh(files), p.Diff())
		require.NoError(t, c.RollBack(t.Context(), patch.Act{}, p, recorded))
		require.Equal(t, before, b.picture(), p.Diff())
	}
}

func TestAnEditKeepsLineEndsMarksAndOtherBytes(t *testing.T) {
	t.Parallel()
	b := newBench(t, `printf '\357\273\277a\r\nb\r\n' > bom; printf 'a\r\nb\nc\n' > mixed; printf 'caf\351\nb\n' > latin`)
	d := b.draft()

	require.NoError(t, errors.Join(d.Write(t.Context(), "bom", "x\ny\n", nil), d.Replace("mixed", "c", "d\ne"), d.Replace("latin", "b", "c")))

	contents := domain.Map(d.Patch(), func(c patch.Change) string { return string(c.After.Content) })
	assert.Equal(t, []string{"\ufeffx\r\ny\r\n", "caf\xe9\nc\n", "a\r\nb\nd\ne\n"}, contents)
}

func TestADraftKeepsToPlainFilesOfTheCheckout(t *testing.T) {
	t.Parallel()
	b := newBench(t, `mkdir d; ln -s d linked; ln -s /tmp out; echo x > file; ln -s file link; printf 'build\n' > .gitignore; mkdir build; echo x > build/old
		echo K=v > .env; printf 'a\0b' > image; git init -q inner; printf 'caf\351' > latin; echo x > go.sum`)
	d := b.draft()
	for _, name := range []string{
		"../x", "/x", "", ".", "d", ".git/hooks/x", "d/.GIT/config", ".git. /x", ".g\u200cit/x", "a\nb", `a\b`, ".sinaris/local/x", "linked/x", "out/x", "link",
		"file/x", "build/new", "build/old", ".env", "d/new.pem", "image", "inner/x", "latin", "go.sum",
	} {
		require.Error(t, d.Write(t.Context(), name, "x", nil), name)
	}
	for _, name := range []string{".env", "build/old", "link", "image", "../x", ".git/config"} {
		_, err := d.Read(name)
		require.Error(t, err, name)
	}
	require.Error(t, d.Rename(t.Context(), ".env", "harmless"))
	require.Error(t, d.Write(t.Context(), "file", "key = [redacted]", nil))
	require.ErrorContains(t, d.Write(t.Context(), "big", strings.Repeat("line\n", 50_000), nil), "200 KiB")
	assert.Empty(t, d.Patch())
}

func TestApplyRefusesWhatHasChangedSinceItWasRead(t *testing.T) {
	t.Parallel()
	for _, meanwhile := range []string{"echo more >> d/a", "chmod +x d/a", "rm d/a", "touch new", "mv d e; ln -s e d"} {
		b := newBench(t, "mkdir d; echo a > d/a")
		d := b.draft()
		_, err := d.Read("d/a")
		require.NoError(t, errors.Join(err, d.Write(t.Context(), "new", "x", nil)))
		b.sh(meanwhile)
		require.NoError(t, d.Write(t.Context(), "d/a", "b\n", nil))
		before := b.picture()

		require.ErrorContains(t, b.checkout().Apply(t.Context(), patch.Act{}, d.Patch(), recorded), "nothing was changed", meanwhile)
		assert.Equal(t, before, b.picture())
	}
}

func TestRollbackKeepsLaterEditsOrNamesTheConflict(t *testing.T) {
	t.Parallel()
	b := newBench(t, "seq 9 > a")
	d, c := b.draft(), b.checkout()
	require.NoError(t, errors.Join(d.Replace("a", "2", "two"), d.Write(t.Context(), "new/b", "x", nil)))
	require.NoError(t, c.Apply(t.Context(), patch.Act{}, d.Patch(), recorded))
	b.sh("echo 10 >> a; echo more >> new/b; touch new/mine")
	edited := b.picture()

	err := c.RollBack(t.Context(), patch.Act{}, d.Patch(), recorded)
	assert.Equal(t, []string{"new/b"}, domaintest.Refused(t, domain.RevisionConflict, err).Details.Files)
	assert.Equal(t, edited, b.picture())

	b.sh("rm new/b")
	require.NoError(t, c.RollBack(t.Context(), patch.Act{}, d.Patch(), recorded))
	assert.Equal(t, b.sh("seq 10; echo mine"), b.sh("cat a; ls new"))
	require.ErrorContains(t, c.RollBack(t.Context(), patch.Act{}, d.Patch(), recorded), "not in these files")
}

func TestTheHubDecidesWhetherWrittenFilesStay(t *testing.T) {
	t.Parallel()
	b := newBench(t, "echo a > a")
	d, c, before := b.draft(), b.checkout(), b.picture()
	require.NoError(t, errors.Join(d.Delete("a"), d.Write(t.Context(), "new/b", "x", nil)))
	apply := func(code domain.Code) {
		domaintest.Refused(t, code, c.Apply(t.Context(), patch.Act{Run: 1}, d.Patch(), func() error { return domain.Errorf(code, "no").Next("wait") }))
	}

	apply(domain.ApprovalRequired)
	assert.Equal(t, before, b.picture())

	for _, hasHeard := range []bool{false, true} {
		apply(domain.HubUnreachable)
		_, err := c.Recover(t.Context(), func(patch.Act) (bool, error) { return hasHeard, nil })
		require.NoError(t, err)
		_, isUnfinished := patch.Unfinished(b.place)
		assert.False(t, isUnfinished)
		assert.Equal(t, hasHeard, before != b.picture())
	}
}

func TestAReportFlagsASecretThatIsAddedAndShowsNone(t *testing.T) {
	t.Parallel()
	d := newBench(t, `printf 'password = "hunter2hunter2"\na\n' > old`).draft()
	for _, added := range []string{"b", `token = "swordfish99"`} {
		require.NoError(t, d.Replace("old", "\na\n", "\n"+added+"\na\n"))
		report, diff, err := d.Patch().Report(nil)
		require.NoError(t, err)
		assert.Equal(t, added != "b", report.Secrets)
		assert.NotRegexp(t, "hunter2|swordfish", diff)
	}
}

func TestAnEditCannotUncoverOrGuessASecretNorHideBehindOne(t *testing.T) {
	t.Parallel()
	d := newBench(t, `echo 'password = "hunter2hunter2"' > a; printf '%s\n' code '-----BEGIN PRIVATE KEY----- (' one > parser`).draft()
	require.ErrorContains(t, d.Replace("a", "password =", "word ="), "uncover")
	require.ErrorContains(t, d.Replace("a", `"hun`, `"hun`), "does not have")

	require.NoError(t, d.Replace("parser", "one", strings.Repeat("upload(body)\n", 9)+"-----END PRIVATE KEY-----"))
	report, _, err := d.Patch().Report(nil)
	require.NoError(t, err)
	assert.True(t, report.Secrets)
}

func TestManyScatteredEditsShowAsJustThose(t *testing.T) {
	t.Parallel()
	b := newBench(t, "seq 2000 > a")
	d := b.draft()
	require.NoError(t, d.Write(t.Context(), "a", b.sh("sed 's/0$/0!/' a"), nil))
	report, _, err := d.Patch().Report(nil)
	require.NoError(t, err)
	assert.EqualValues(t, 200, report.Files[0].Added)
}
