package upgrade_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/migrations"
)

func TestReleasedMigrationsAreUnchangedAndNewOnesComeAfterThem(t *testing.T) {
	t.Parallel()
	names, err := fs.Glob(migrations.Files, "*.sql")
	require.NoError(t, err)
	var current []string
	for _, name := range names {
		content, err := fs.ReadFile(migrations.Files, name)
		require.NoError(t, err)
		current = append(current, fmt.Sprintf("%x  %s", sha256.Sum256(content), name))
	}

	forEachRelease(t, func(t *testing.T, r release) { //nolint:thelper // It is the test's body.
		released := strings.Split(strings.TrimSpace(r.read(t, "migrations.sha256")), "\n")
		require.GreaterOrEqual(t, len(current), len(released))
		assert.Equal(t, released, current[:len(released)], "put the change in a new migration")
	})
}
