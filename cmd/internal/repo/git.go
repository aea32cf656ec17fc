package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain"
)

// IsGitInstalled reports whether there is a git on the PATH.
func IsGitInstalled() bool {
	return process.IsInstalled("git")
}

// IsRepository reports whether a folder is in a repository that git can open.
func IsRepository(ctx context.Context, folder string) bool {
	_, err := Repo{top: folder}.Git(ctx, "rev-parse", "--git-dir")
	return err == nil
}

// Call is one run of git.
type Call struct {
	// Options are git's own, which go before Args.
	Args, Options []string
	// index, if set, stands in for the user's.
	index string
	// Input is sent with a NUL after each item, and Text as it is.
	Input []string
	Text  string
}

// runsHooks reports whether a command of git may run the user's hooks, which inherit git's own options.
// Such a command reads its paths as patterns, so it is given them through [Literal].
func runsHooks(verb string) bool {
	return slices.Contains([]string{"add", "branch", "checkout", "commit", "fetch", "lfs", "merge", "push", "reset", "switch", "update-ref", "worktree"}, verb)
}

// AsStored is git's option to read each object as it is, whatever `git replace` has put in its place.
const AsStored = "--no-replace-objects"

// Literal returns the pattern that matches one path, whatever is in its name.
func Literal(path string) string {
	return ":(literal)" + path
}

func (r Repo) command(c Call) process.Command {
	options := []string{"-C", r.top}
	if !runsHooks(c.Args[0]) {
		options = append(options, "--no-optional-locks", "--literal-pathspecs", "-c", "core.quotePath=false")
	}
	if slices.Contains([]string{"cat-file", "ls-tree", "read-tree", "grep"}, c.Args[0]) {
		options = append(options, AsStored)
	}
	env := r.Environ()
	if c.index != "" {
		options = append(options, "-c", "core.splitIndex=false")
		env = append(env, "GIT_INDEX_FILE="+c.index)
	}
	command := process.Command{Program: "git", Args: slices.Concat(options, c.Options, c.Args), Env: env}
	if len(c.Input) > 0 {
		command.Stdin = strings.NewReader(strings.Join(c.Input, "\x00") + "\x00")
	} else if c.Text != "" {
		command.Stdin = strings.NewReader(c.Text)
	}
	return command
}

// Run returns what git printed, less its last line end.
func (r Repo) Run(ctx context.Context, c Call) (string, error) {
	var stderr bytes.Buffer
	command := r.command(c)
	command.Stderr = &stderr
	output, err := process.Output(ctx, command)
	switch {
	case errors.Is(err, process.ErrNotFound):
		return "", domain.Errorf(domain.Invalid, "this needs git, and there is none on the PATH").Next("install git")
	case err != nil:
		cause := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(string(output)), err.Error())
		if strings.Contains(cause, "No space left") || IsDiskFull(r.top) {
			return "", DiskFull(r.top, "git "+c.Args[0]+" failed: "+cause)
		}
		return "", domain.Errorf(domain.Invalid, "git %s failed: %.2000s", c.Args[0], cause).Next("mend what git names, and try again")
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// IsDiskFull reports whether a folder has no room left. Git keeps that cause to itself, and says only that it is "unable to write".
func IsDiskFull(folder string) bool {
	const spareBlocks = 64
	var disk syscall.Statfs_t
	if syscall.Statfs(folder, &disk) != nil {
		return false
	}
	return (disk.Blocks > 0 && disk.Bavail < spareBlocks) || (disk.Files > 0 && disk.Ffree == 0)
}

// DiskFull is the refusal for a write that found no room in a folder.
func DiskFull(folder, failure string) error {
	return domain.Errorf(domain.Invalid, "the disk is full: there is no space left in %s, so %.2000s", folder, failure).Next("make room, and try again")
}

// Git is [Repo.Run] with arguments alone.
func (r Repo) Git(ctx context.Context, args ...string) (string, error) {
	return r.Run(ctx, Call{Args: args})
}
