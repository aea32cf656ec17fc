package feed_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
)

// declaredTypes returns the value of each constant in type.go.
func declaredTypes(t *testing.T) map[string]bool {
	t.Helper()
	source, err := os.ReadFile("type.go")
	require.NoError(t, err)
	declared := map[string]bool{}
	for _, match := range regexp.MustCompile(`Type = "(.+)"`).FindAllStringSubmatch(string(source), -1) {
		require.False(t, declared[match[1]], "%s is declared twice", match[1])
		declared[match[1]] = true
	}
	require.True(t, declared[string(feed.TaskClaimed)])
	return declared
}

// The compiler takes any string literal for a Type, so a misspelt one would pass.
func TestNoServiceSpellsAnEventTypeOut(t *testing.T) {
	t.Parallel()
	declared, literal := declaredTypes(t), regexp.MustCompile(`"([a-z_]+\.[a-z_]+)"`)
	services := os.DirFS("..")
	err := fs.WalkDir(services, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") || file == "feed/type.go" {
			return err
		}
		source, err := fs.ReadFile(services, file)
		assert.NotRegexp(t, `Fact\{\s*Type: +"`, string(source), "%s should declare its type in package feed", file)
		for _, match := range literal.FindAllStringSubmatch(string(source), -1) {
			assert.False(t, declared[match[1]], "%s should use the constant for %s", file, match[1])
		}
		return err
	})
	require.NoError(t, err)
}

func TestEveryEventTypeThatAQueryMatchesIsDeclared(t *testing.T) {
	t.Parallel()
	declared, literal := declaredTypes(t), regexp.MustCompile(`'([a-z_]+\.[a-z_]+)'`)
	files, err := filepath.Glob("../../db/query/*.sql")
	require.NoError(t, err)
	checked := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range literal.FindAllStringSubmatch(string(source), -1) {
			isOfAnEntry, isOfADispatch := strings.HasPrefix(match[1], "sinaris."), match[1] == string(dispatch.AutoClaimAvailable)
			if !isOfAnEntry && !isOfADispatch {
				assert.True(t, declared[match[1]], "%s matches %s, which no one writes", file, match[1])
				checked++
			}
		}
	}
	assert.Positive(t, checked)
}
