package repo_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoOtherPackageRunsGit(t *testing.T) {
	t.Parallel()
	sources := os.DirFS("..")
	var running []string

	err := fs.WalkDir(sources, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(sources, path)
		if strings.Contains(strings.Join(strings.Fields(string(source)), ""), `Program:"git"`) {
			running = append(running, path)
		}
		return err
	})

	require.NoError(t, err)
	assert.Equal(t, []string{"repo/git.go"}, running)
}
