package process_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

// TestMain lets a test run this binary as a parent that it can kill.
func TestMain(m *testing.M) {
	if script := os.Getenv("RUN_IN_GROUP"); script != "" {
		c := sh("read -r _; exec >&2; " + script)
		c.Stderr = os.Stdout
		if server, err := process.StartServer(context.Background(), c, process.NoGrace); err == nil {
			_, _ = io.WriteString(server, "\n") // The script then kills this process.
			time.Sleep(time.Minute)
		}
		return
	}
	os.Exit(m.Run())
}

func sh(script string) process.Command {
	return process.Command{Program: "sh", Args: []string{"-c", script}}
}

// pipe returns both ends of a pipe. Reading it ends only once every process that holds the other end has gone.
func pipe(t *testing.T) (*bufio.Reader, *os.File) {
	t.Helper()
	read, write, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _ = read.Close() })
	return bufio.NewReader(read), write
}

func readAll(t *testing.T, from io.Reader) string {
	t.Helper()
	rest, err := io.ReadAll(from)
	require.NoError(t, err)
	return string(rest)
}

func TestAToolGetsItsFolderEnvironmentAndInput(t *testing.T) {
	t.Parallel()
	c := sh(`pwd; echo "$GIVEN$HOME"; cat; exit 3`)
	c.Dir, c.Env, c.Stdin = "/", []string{"GIVEN=given", "PATH=" + os.Getenv("PATH")}, strings.NewReader("input")

	output, err := process.Output(t.Context(), c)

	assert.Equal(t, "/\ngiven\ninput", string(output))
	var exit *process.ExitError
	require.ErrorAs(t, err, &exit)
	assert.Equal(t, []any{3, false, "exit status 3"}, []any{exit.Status, exit.IsSignalled, exit.Error()})
}

func TestAMissingProgramIsNotFound(t *testing.T) {
	t.Parallel()
	missing := process.Command{Program: "no-such-program"}

	assert.False(t, process.IsInstalled(missing.Program))
	require.ErrorIs(t, process.Run(t.Context(), missing), process.ErrNotFound)
	require.ErrorIs(t, process.RunInGroup(t.Context(), missing, time.Second), process.ErrNotFound)
	_, err := process.StartServer(t.Context(), missing, time.Second)
	require.ErrorIs(t, err, process.ErrNotFound)
}

func TestAStreamFailsOnlyIfItIsReadToItsEnd(t *testing.T) {
	t.Parallel()
	readSome := func(output io.Reader) error {
		_, err := io.ReadAll(io.LimitReader(output, 100))
		return err
	}

	require.NoError(t, process.Stream(t.Context(), process.Command{Program: "yes"}, readSome))
	require.EqualError(t, process.Stream(t.Context(), sh("echo short; exit 1"), readSome), "exit status 1")
}

func TestAGroupEndsWithItsCommand(t *testing.T) {
	t.Parallel()
	output, held := pipe(t)
	c := sh("sleep 600 & echo begun")
	c.Stdout = held

	require.NoError(t, process.RunInGroup(t.Context(), c, time.Hour))

	require.NoError(t, held.Close())
	assert.Equal(t, "begun\n", readAll(t, output))
}

func TestACommandLeadsItsGroup(t *testing.T) {
	t.Parallel()
	require.EqualError(t, process.RunInGroup(t.Context(), sh("kill -TERM -$$; exit 0"), process.NoGrace), "signal: terminated")
}

func TestAToolThatIsStoppedIsNotWaitedForThroughItsChildren(t *testing.T) {
	t.Parallel()
	input, held := pipe(t)
	ctx, stop := context.WithCancel(t.Context())
	// The child holds the tool's output, and ends only once the test has stopped listening to it.
	c := sh("(while echo waiting >&2; do sleep 0.1; done) & wait")
	c.Stderr = held
	go func() {
		_, _ = input.ReadString('\n')
		stop()
	}()
	_, err := process.Output(ctx, c)
	require.EqualError(t, err, "signal: killed")
}

func TestAGroupThatIsStoppedGetsItsGrace(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		trap, lastWords, failure string
		grace                    time.Duration
	}{
		"it stops when asked":    {trap: "echo asked; exit 0", grace: time.Hour, lastWords: "asked\n", failure: "context canceled"},
		"it ignores the request": {trap: "", grace: time.Millisecond, failure: "signal: killed"},
		"it has no grace":        {trap: "echo asked; exit 0", grace: process.NoGrace, failure: "signal: killed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output, held := pipe(t)
			command := sh("trap '" + c.trap + "' TERM; sleep 600 & echo begun; wait")
			command.Stdout = held
			ctx, stop := context.WithCancel(t.Context())
			go func() {
				_, _ = output.ReadString('\n')
				stop()
			}()

			require.EqualError(t, process.RunInGroup(ctx, command, c.grace), c.failure)

			<-ctx.Done()
			require.NoError(t, held.Close())
			assert.Equal(t, c.lastWords, readAll(t, output))
		})
	}
}

func TestAGroupEndsWhenItsParentIsKilled(t *testing.T) {
	t.Parallel()
	parent, err := process.Self()
	require.NoError(t, err)
	parent.Env = append(os.Environ(), "RUN_IN_GROUP=sleep 600 & echo begun; kill -KILL $PPID; wait")

	// Output returns only once nothing holds the output open.
	output, err := process.Output(t.Context(), parent)

	assert.Equal(t, "begun\n", string(output))
	var exit *process.ExitError
	require.ErrorAs(t, err, &exit)
	assert.Equal(t, []any{137, true}, []any{exit.Status, exit.IsSignalled})
}

func TestAServerAnswersUntilItIsClosed(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	server, err := process.StartServer(ctx, process.Command{Program: "cat"}, time.Hour)
	require.NoError(t, err)
	cancel()

	_, err = io.WriteString(server, "hello\n")
	require.NoError(t, err)
	answer, err := bufio.NewReader(server).ReadString('\n')

	require.NoError(t, err)
	assert.Equal(t, "hello\n", answer)
	require.NoError(t, server.Close())
	require.NoError(t, server.Close())
}

func TestAServerThatIgnoresTheEndOfItsInputIsEnded(t *testing.T) {
	t.Parallel()
	complaints, held := pipe(t)
	c := sh("sleep 600 & wait")
	c.Stderr = held
	server, err := process.StartServer(t.Context(), c, time.Millisecond)
	require.NoError(t, err)

	require.Error(t, server.Close())

	require.NoError(t, held.Close())
	assert.Empty(t, readAll(t, complaints))
}

func TestADetachedProgramIsFoundByItsMark(t *testing.T) {
	t.Parallel()
	output, held := pipe(t)
	defer held.Close()
	mark := "MARK=" + t.TempDir()
	c := sh("echo begun; while :; do sleep 600; done")
	c.Env, c.Stdout = append(os.Environ(), mark), held
	detached, err := process.Detach(c)
	require.NoError(t, err)
	_, err = output.ReadString('\n')
	require.NoError(t, err)

	process.KillMarked(mark)

	require.EqualError(t, detached.Wait(), "signal: killed")
}

func TestAnIDIsOfOneRunOnly(t *testing.T) {
	t.Parallel()
	var parent process.ID
	for parent = range process.Ancestors() {
		break
	}

	assert.Equal(t, os.Getppid(), parent.PID)
	assert.True(t, parent.IsAlive())
	assert.False(t, process.ID{PID: parent.PID, Start: parent.Start + 1}.IsAlive())
}
