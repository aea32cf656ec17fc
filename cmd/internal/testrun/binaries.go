package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

// callsFor returns the arguments of each go test that a run takes.
//
// A run of all packages keeps their test binaries in .cache, since Go's own cache does not, and linking them again is a fifth of the work.
// Go names each binary after its folder, so a package whose name is taken goes in a later call, with a folder of its own.
func callsFor(ctx context.Context, args []string) ([][]string, error) {
	if len(args) == 0 || args[len(args)-1] != "./..." {
		return [][]string{args}, nil
	}
	list := []string{"list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}", "./..."}
	packages, err := process.Output(ctx, process.Command{Program: "go", Args: list, Stderr: os.Stderr})
	if err != nil {
		return nil, err
	}
	var calls [][]string
	uses := map[string]int{}
	for name := range strings.FieldsSeq(string(packages)) {
		i := uses[path.Base(name)]
		uses[path.Base(name)]++
		if i == len(calls) {
			calls = append(calls, slices.Concat(args[:len(args)-1], []string{"-o", fmt.Sprintf(".cache/tests/%d/", i)}))
		}
		calls[i] = append(calls[i], name)
	}
	return calls, nil
}
