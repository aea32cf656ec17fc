package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain"
)

// IsGitInstalled reports whether there is a git on the PATH.
func IsGitInstalled() bool {
	return process.IsInstalled("git")
}

// IsRepository reports whether a folder is in a repository that git can open.
func IsRepository(ctx context.Context, folder string) bool {
	_, err := Repo{top: folder}.git(ctx, "rev-parse", "--git-dir")
	return err == nil
}

// call is one run of git.
type call struct {
	// options are git's own, which go before args.
	args, options []string
	// index, if set, stands in for the user's.
	index string
	// input is sent with a NUL after each item.
	input []string
}

func (r Repo) command(c call) process.Command {
	options := []string{"-C", r.top, "--no-optional-locks", "--literal-pathspecs", "-c", "core.quotePath=false"}
	// A git hook that calls us has these set, for what may be another working tree.
	env := slices.DeleteFunc(r.environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	if c.index != "" {
		options = append(options, "-c", "core.splitIndex=false")
		env = append(env, "GIT_INDEX_FILE="+c.index)
	}
	command := process.Command{Program: "git", Args: slices.Concat(options, c.options, c.args), Env: env}
	if len(c.input) > 0 {
		command.Stdin = strings.NewReader(strings.Join(c.input, "\x00") + "\x00")
	}
	return command
}

// run returns what git printed, less its last line end.
func (r Repo) run(ctx context.Context, c call) (string, error) {
	var stderr bytes.Buffer
	command := r.command(c)
	command.Stderr = &stderr
	output, err := process.Output(ctx, command)
	switch {
	case errors.Is(err, process.ErrNotFound):
		return "", domain.Errorf(domain.Invalid, "this needs git, and there is none on the PATH").Next("install git")
	case err != nil:
		cause := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(string(output)), err.Error())
		return "", domain.Errorf(domain.Invalid, "git %s failed: %.2000s", c.args[0], cause).Next("mend what git names, and try again")
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, call{args: args})
}

// firstBytes runs git until it has printed limit bytes.
func (r Repo) firstBytes(ctx context.Context, limit int64, args []string) (string, error) {
	var first strings.Builder
	err := process.Stream(ctx, r.command(call{args: args}), func(output io.Reader) error {
		_, err := io.Copy(&first, io.LimitReader(output, limit))
		return err
	})
	return first.String(), err
}
