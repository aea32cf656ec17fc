// Command testrun is go test for the Makefile, and takes the same arguments. All packages share one Postgres.
// Test binaries get a temporary home and none of the caller's variables; they may build, but not download.
// However the tests end, it ends the processes that they have left and removes their files.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/db/dbtest"
)

func main() {
	if err := test(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "testrun:", err)
		os.Exit(1)
	}
}

func test(args []string) (err error) {
	ctx, stop := process.Interruptible(context.Background())
	defer stop()
	run, err := dbtest.StartRun(ctx)
	if err != nil {
		return err
	}
	defer func() {
		process.KillMarked(run.Mark())
		err = errors.Join(err, run.Close())
	}()
	variables, err := testVariables(ctx, run)
	if err != nil {
		return err
	}
	// With the run's variables, the compilers that an interrupted go test leaves, and their files, are cleared away too.
	environment := append(os.Environ(), run.Variables()...)
	if slices.Contains(args, "-race") {
		environment = append(environment, "CGO_ENABLED=1") // The race detector needs it.
	}
	calls, err := callsFor(ctx, args)
	if err != nil {
		return err
	}
	var failures []error
	for _, call := range calls {
		failures = append(failures, process.Run(ctx, process.Command{
			Program: "go",
			Args:    slices.Concat([]string{"test", "-exec", "env -i '" + strings.Join(variables, "' '") + "'"}, call),
			Env:     environment,
			Stdout:  os.Stdout,
			Stderr:  os.Stderr,
		}))
	}
	return errors.Join(failures...)
}

// testVariables returns the whole environment of a test binary.
func testVariables(ctx context.Context, run *dbtest.Run) ([]string, error) {
	home := filepath.Join(run.Folder(), "home")
	if err := os.Mkdir(home, 0o700); err != nil {
		return nil, err
	}
	// Each commit and merge would start another git, to find that a test's repository needs no upkeep.
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[maintenance]\nauto = false\n"), 0o600); err != nil {
		return nil, err
	}
	variables := append(run.Variables(), "HOME="+home, "PATH="+os.Getenv("PATH"), "GOPROXY=off", "GOFLAGS=-buildvcs=false", "GOGC=400")
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := process.Output(ctx, process.Command{Program: "go", Args: []string{"env", name}, Stderr: os.Stderr})
		if err != nil {
			return nil, err
		}
		variables = append(variables, name+"="+strings.TrimSpace(string(value)))
	}
	return variables, nil
}
