package repo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain"
)

// Checkpoint keeps the tracked files as they are now, and those of paths that are untracked, as a commit under a ref of its own.
func (r Repo) Checkpoint(ctx context.Context, ref string, paths []string) error {
	state, _, err := r.State(ctx, func(file string) bool { return slices.Contains(paths, file) })
	if err != nil {
		return err
	}
	tree, err := r.TreeOf(ctx, state)
	if err != nil {
		return err
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Checkpoint before a patch", tree}
	if state.Commit != "" {
		args = append(args, "-p", state.Commit)
	}
	commit, err := r.Run(ctx, Call{Args: args, Options: []string{"-c", "user.name=Sinaris", "-c", "user.email=sinaris@localhost"}})
	if err == nil {
		_, err = r.Git(ctx, "update-ref", ref, commit)
	}
	return err
}

// Merge brings the change from base to theirs into ours. If they conflict, or are no text, isClean is false.
func (r Repo) Merge(ctx context.Context, ours, base, theirs []byte) (merged []byte, isClean bool, err error) {
	folder, err := os.MkdirTemp("", "sinaris-merge-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(folder)
	args := []string{"merge-file", "--quiet", "--stdout"}
	for i, content := range [][]byte{ours, base, theirs} {
		args = append(args, filepath.Join(folder, string(rune('a'+i))))
		if err := os.WriteFile(args[len(args)-1], content, 0o600); err != nil {
			return nil, false, err
		}
	}
	merged, err = process.Output(ctx, r.command(Call{Args: args}))
	if _, hasRefused := errors.AsType[*process.ExitError](err); hasRefused {
		return nil, false, ctx.Err()
	}
	return merged, err == nil, err
}

// Ignores reports whether git would leave a new file at this path out.
func (r Repo) Ignores(ctx context.Context, path string) bool {
	_, err := r.Run(ctx, Call{Args: []string{"check-ignore", "--quiet", "--no-index", "./" + r.prefix + path}, Options: []string{"--no-literal-pathspecs"}})
	return err == nil
}

// LeavesOut reports whether git ignores a file, and does not track it all the same.
func (r Repo) LeavesOut(ctx context.Context, path string) bool {
	_, err := r.Run(ctx, Call{Args: []string{"check-ignore", "--quiet", "./" + r.prefix + path}, Options: []string{"--no-literal-pathspecs"}})
	return err == nil
}

// Uncommitted returns those of some paths that differ from the last commit.
func (r Repo) Uncommitted(ctx context.Context, paths []string) ([]string, error) {
	s, err := r.status(ctx)
	dirty := domain.Map(s.dirty, func(f dirtyFile) string { return strings.TrimPrefix(f.path, r.prefix) })
	return slices.DeleteFunc(dirty, func(name string) bool { return !slices.Contains(paths, name) }), err
}

// MayCommit refuses a user whom git has no name for.
func (r Repo) MayCommit(ctx context.Context) error {
	_, err := r.Git(ctx, "var", "GIT_COMMITTER_IDENT")
	return err
}

// IsOn reports whether a branch is the one checked out.
func (r Repo) IsOn(ctx context.Context, branch string) bool {
	current, _ := r.Git(ctx, "symbolic-ref", "--quiet", "HEAD") // It fails on no branch.
	return current == HeadsPrefix+branch
}

// MayBranch refuses a name that is taken, or is none for a branch.
func (r Repo) MayBranch(ctx context.Context, branch string) error {
	if _, err := r.Git(ctx, "check-ref-format", HeadsPrefix+branch); err != nil || strings.HasPrefix(branch, "-") || r.HasBranch(ctx, branch) {
		return domain.Errorf(domain.Invalid, "%q cannot be a new branch: there is one already, or git allows no such name", branch).Next("give another with --branch")
	}
	return nil
}

// Branch starts a branch where the checkout is, and switches to it.
func (r Repo) Branch(ctx context.Context, branch string) error {
	_, err := r.Git(ctx, "switch", "--quiet", "--create", branch)
	return err
}

// Commit commits some files as they are now, and leaves whatever else is staged. If it fails, they are left unstaged.
func (r Repo) Commit(ctx context.Context, paths []string, message string) (id string, err error) {
	listed := []string{"--pathspec-from-file=-", "--pathspec-file-nul"}
	paths = domain.Map(paths, func(path string) string { return Literal(r.prefix + path) })
	if _, err = r.Run(ctx, Call{Args: append([]string{"add", "--all", "--sparse"}, listed...), Input: paths}); err == nil {
		_, err = r.Run(ctx, Call{Args: append([]string{"commit", "--quiet", "--only", "--message", message}, listed...), Input: paths})
	}
	if err != nil {
		if _, resetErr := r.Run(ctx, Call{Args: append([]string{"reset", "--quiet"}, listed...), Input: paths}); resetErr != nil {
			return "", resetErr
		}
		return "", err
	}
	return r.Tip(ctx), nil
}

// PushRemote returns the remote that a new branch goes to.
func (r Repo) PushRemote(ctx context.Context) (string, error) {
	chosen, _ := r.Git(ctx, "config", "remote.pushDefault") // Few people set one.
	remote := cmp.Or(chosen, "origin")
	_, err := r.Git(ctx, "remote", "get-url", "--", remote)
	return remote, err
}

// Push sends a branch to a remote, and has it follow that.
func (r Repo) Push(ctx context.Context, remote, branch string) error {
	_, err := r.Git(ctx, "push", "--quiet", "--set-upstream", "--", remote, branch)
	return err
}
