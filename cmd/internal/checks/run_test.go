package checks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/domain"
)

func TestACheckEndsWithAllItsChildren(t *testing.T) {
	t.Parallel()
	for ending, timesOut := range map[string]bool{"trap '' TERM; sleep 600": true, "exit 0": false} {
		dir := t.TempDir()
		require.NoError(t, unix.Mkfifo(filepath.Join(dir, "held"), 0o600))
		// Reading the pipe ends only once every process that holds it open has gone.
		read := make(chan string)
		go func() {
			content, _ := os.ReadFile(filepath.Join(dir, "held"))
			read <- string(content)
		}()

		run, err := checks.Run(t.Context(), checks.Folder(dir), "exec 3>held; echo alive >&3; echo begun; (sleep 600 &) ; "+ending, 3*time.Second)

		require.NoError(t, err)
		assert.Equal(t, []any{timesOut, !timesOut, "begun\n"}, []any{run.TimedOut, run.HasPassed(), run.Output})
		assert.Equal(t, "alive\n", <-read)
	}
}

func TestTheTailOfAnyOutputCanBeStored(t *testing.T) {
	t.Parallel()
	const command = `yes 'a line' | head -c 3000000; printf 'nul\0bad\377\033[31mred\033[0m sxp_%s\n' ABCDEFGHIJKLMNOPQRSTUVWXYZ >&2; exit 3`

	run, err := checks.Run(t.Context(), checks.Folder(t.TempDir()), command, time.Minute)

	require.NoError(t, err)
	assert.EqualValues(t, 3, run.ExitStatus)
	assert.True(t, utf8.ValidString(run.Output))
	assert.Len(t, run.Output, domain.MaxOutputBytes)
	assert.True(t, strings.HasSuffix(run.Output, "nul\uFFFDbad\uFFFDred [redacted]\n"), domain.Tail(run.Output, 60))
}
