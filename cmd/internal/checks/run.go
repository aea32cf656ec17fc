// Package checks runs a task's checks on this machine, and knows which of them it may.
package checks

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/shell"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
)

const (
	// DefaultLimit is how long one check may run.
	DefaultLimit = 10 * time.Minute
	// keptBytes is far more than is reported, so that a secret which the last cut would split is still seen whole.
	keptBytes = 4 * domain.MaxOutputBytes
)

// Place is where a check runs.
type Place interface {
	Root() string
	// Environ returns a new list of all its variables.
	Environ() []string
}

// Folder is a [Place] with this process's own variables.
type Folder string

// Root returns the folder.
func (f Folder) Root() string { return string(f) }

// Environ returns this process's variables.
func (Folder) Environ() []string { return os.Environ() }

// Run runs a command with sh, and ends all that it started when it ends or reaches the limit. A failure in the middle of a pipe fails that pipe.
// It fails only if the command could not be run at all, or ctx ended first.
func Run(ctx context.Context, place Place, command string, limit time.Duration) (proof.Run, error) {
	return RunWatched(ctx, place, command, limit, io.Discard)
}

// RunWatched is [Run], and also writes all of the output to watcher as it comes, with its secrets.
func RunWatched(ctx context.Context, place Place, command string, limit time.Duration, watcher io.Writer) (proof.Run, error) {
	return run(ctx, place, command, limit, watcher, func(variable string) bool { return strings.HasPrefix(variable, "SINARIS_TOKEN=") })
}

// RunUnapproved is [Run] for code that no person has read, which gets no variable that is named as a secret is.
func RunUnapproved(ctx context.Context, place Place, command string, limit time.Duration) (proof.Run, error) {
	isWithheld := func(variable string) bool { return secrets.IsVariable(variable) || strings.HasPrefix(variable, "GIT_") }
	return run(ctx, place, command, limit, io.Discard, isWithheld)
}

func run(ctx context.Context, place Place, command string, limit time.Duration, watcher io.Writer, isWithheld func(variable string) bool) (proof.Run, error) {
	limited, stop := context.WithTimeout(ctx, limit)
	defer stop()
	var output tail
	both := io.MultiWriter(&output, watcher)
	check := process.Command{
		Program: "sh", Args: []string{"-c", shell.WithPipefail(command)}, Dir: place.Root(),
		Env:    slices.DeleteFunc(append(place.Environ(), "PWD="+place.Root()), isWithheld),
		Stdout: both, Stderr: both,
	}

	start := time.Now()
	err := process.RunInGroup(limited, check, process.NoGrace)
	exit, hasFailed := errors.AsType[*process.ExitError](err)
	if err != nil && !hasFailed {
		return proof.Run{}, err
	}
	if ctx.Err() != nil {
		return proof.Run{}, domain.Errorf(domain.Timeout, "the check was interrupted, and nothing was recorded").Next("run it again")
	}

	run := proof.Run{Command: command, DurationMS: time.Since(start).Milliseconds()}
	if hasFailed {
		run.ExitStatus = int32(exit.Status) //nolint:gosec // It is a byte.
		run.TimedOut = exit.IsSignalled && errors.Is(limited.Err(), context.DeadlineExceeded)
	}
	run.Output, err = output.redacted()
	return run, err
}

// tail keeps the end of what is written to it.
type tail struct {
	bytes []byte
	isCut bool
}

func (t *tail) Write(more []byte) (int, error) {
	if t.bytes = append(t.bytes, more...); len(t.bytes) > 2*keptBytes {
		t.bytes, t.isCut = t.bytes[:copy(t.bytes, t.bytes[len(t.bytes)-keptBytes:])], true
	}
	return len(more), nil
}

func (t *tail) redacted() (string, error) {
	text := ansi.Strip(domain.Storable(string(t.bytes)))
	if _, rest, hasLines := strings.Cut(text, "\n"); t.isCut && hasLines && rest != "" {
		text = rest // The first line may start in the middle of a secret.
	}
	text, err := secrets.Redact(text, os.Environ())
	return domain.Tail(text, domain.MaxOutputBytes), err
}
