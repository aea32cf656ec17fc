package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// signalOffset is what a shell adds to a signal's number to give an exit status.
const signalOffset = 128

// ErrNotFound says that a program is not on the PATH.
var ErrNotFound = exec.ErrNotFound

// Command is a program to run, and what it is given.
type Command struct {
	// Program is a path, or a name to look for on the PATH.
	Program string
	Args    []string
	// Dir is the working folder. If it is empty, this process's own is used.
	Dir string
	// Env is the whole environment. If it is nil, this process's own is used.
	Env []string
	// A stream that is nil is connected to /dev/null.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Self returns a command that runs this program again.
func Self(args ...string) (Command, error) {
	program, err := os.Executable()
	return Command{Program: program, Args: args}, err
}

// Find returns the path of a program that is on the PATH.
func Find(program string) (string, error) {
	return exec.LookPath(program)
}

// IsInstalled reports whether a program is on the PATH.
func IsInstalled(program string) bool {
	_, err := Find(program)
	return err == nil
}

// prepare is where every command passes before it starts.
func (c Command) prepare(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Program, c.Args...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	cmd.WaitDelay = outputDelay
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	return cmd
}

// ExitError says that a program ran, and did not end with status 0.
type ExitError struct {
	// Status is as a shell gives it: after a signal, 128 plus the signal's number.
	Status      int
	IsSignalled bool
	text        string
}

func (e *ExitError) Error() string { return e.text }

// exitError turns the failure of a program that ran into an [ExitError], and returns any other error as it is.
func exitError(err error) error {
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil // It ended well, and left a child that holds its output open.
	}
	exit, hasRun := errors.AsType[*exec.ExitError](err)
	if !hasRun {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return &ExitError{Status: signalOffset + int(status.Signal()), IsSignalled: true, text: exit.Error()}
	}
	return &ExitError{Status: exit.ExitCode(), text: exit.Error()}
}
