package repo

import (
	"context"
	"strings"
)

// HeadsPrefix turns a branch's name into that of its ref, which no tag or file can be mistaken for.
const HeadsPrefix = "refs/heads/"

// TaskBranchPrefix starts the name of each branch that is made for a task.
const TaskBranchPrefix = "sinaris/"

// HasBranch reports whether there is a branch of that name, with a commit.
func (r Repo) HasBranch(ctx context.Context, branch string) bool {
	_, err := r.Git(ctx, "show-ref", "--verify", HeadsPrefix+branch)
	return err == nil
}

// IsAncestor reports whether one commit is another, or leads to it. If git cannot tell, it does not.
func (r Repo) IsAncestor(ctx context.Context, commit, of string) bool {
	_, err := r.Git(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, of)
	return err == nil
}

// Lacks reports whether some work is not in this checkout, as far as git can tell.
// commit is empty for work that was not committed when it was reported on the branch.
func (r Repo) Lacks(ctx context.Context, branch, commit string) bool {
	if commit != "" {
		return !r.IsAncestor(ctx, commit, "HEAD")
	}
	if branch == "" || r.IsOn(ctx, branch) || !r.HasBranch(ctx, branch) {
		return false
	}
	return strings.HasPrefix(branch, TaskBranchPrefix) || !r.IsAncestor(ctx, HeadsPrefix+branch, "HEAD")
}

// ForkPoint returns the last commit that what is checked out shares with a branch, and whether it has any of its own.
func (r Repo) ForkPoint(ctx context.Context, branch string) (fork State, isAhead bool) {
	commit, err := r.Git(ctx, "merge-base", "HEAD", HeadsPrefix+branch)
	return State{Commit: commit}, err == nil && !r.IsAncestor(ctx, "HEAD", commit)
}
