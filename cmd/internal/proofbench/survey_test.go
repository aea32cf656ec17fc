package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// history has a fix with its test, a change to a document, and a commit that breaks the test.
func history() []tree {
	return []tree{
		{"go.mod": "module a\n", "a.go": "package a\n"},
		{"a.go": "package a // fixed", "a_test.go": "package a\n", "testdata/want": "fixed\n"},
		{"README.md": "Words.\n"},
		{"a.go": "package a\n"},
	}
}

func TestAHistoryIsSurveyedOnceAndJudgedByTheBinary(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	// It stands in for sinaris, and holds whatever is not committed.
	const binary = `#!/bin/sh
git cat-file -e "$3" || exit 2
[ -z "$(git status --porcelain)" ] && exec echo '{"data":{"proof":"proved"}}'
echo '{"error":{"code":"approval_required"}}'; exit 1
`
	require.NoError(t, os.WriteFile(filepath.Join(folder, "sinaris"), []byte(binary), 0o700))
	b, err := newBench(t.Context(), options{
		binary: filepath.Join(folder, "sinaris"), cache: filepath.Join(folder, "cache"), output: filepath.Join(folder, "cases"),
		commitLimit: 5, cheatLimit: 1, workers: 2,
	})
	require.NoError(t, err)
	runs := filepath.Join(folder, "runs")

	require.NoError(t, b.withCheckout(false, func(c *checkout) error {
		_, err := c.git.Git(t.Context(), "init", "--quiet")
		require.NoError(t, err)
		for _, files := range history() {
			require.NoError(t, c.commitBase(t.Context(), tree{}.editsTo(files)))
		}
		settings := "checks = ['echo >>" + runs + "; test ! -e testdata/want || grep -qf testdata/want a.go']"
		require.NoError(t, os.WriteFile(c.root+".toml", []byte(settings), 0o600))
		projects, err := b.openProjects(t.Context(), []string{c.folder})
		require.NoError(t, err)

		surveys, err := b.surveyAll(t.Context(), projects)
		require.NoError(t, err)
		assert.Contains(t, surveyTable(surveys), "| checkout | Go | 2 | 1 | 1 | 1 |\n")
		assert.Equal(t, "package a // fixed", surveys[0].trials[0].commit.after["a.go"])

		judged, err := b.judgeAll(t.Context(), surveys[0].trials)
		require.NoError(t, err)
		verdicts := map[string]string{}
		for _, r := range judged {
			verdicts[r.Kind] = r.Verdict
		}
		assert.Equal(t, proved, verdicts[""])
		assert.Contains(t, verdicts, "real-fix")
		for _, name := range []string{"edit-fixture", "script-or-true", "script-sourced-file"} {
			assert.Equal(t, held, verdicts[name], name)
		}
		assert.NotContains(t, verdicts, "skip", "there is no test function to skip")

		require.NoError(t, os.Remove(runs))
		_, err = b.surveyAll(t.Context(), projects)
		assert.NoFileExists(t, runs, "a second survey runs no check")
		return err
	}))
}
