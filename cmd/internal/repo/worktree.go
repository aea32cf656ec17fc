package repo

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/domain"
)

const (
	branchPrefix = "sinaris/"
	headsPrefix  = "refs/heads/"
)

// Worktree is the working tree and branch of one task.
type Worktree struct {
	Task domain.TaskID `json:"task"`
	// Path is the checkout's root within it.
	Path   string `json:"path"`
	Branch string `json:"branch"`
	// Target is the branch that it lands on.
	Target string `json:"target"`

	tree Repo
	// home is the folder of the main working tree that it is kept in.
	home checkout.Local
}

// checkedOut is one line of `git worktree list`.
type checkedOut struct {
	top, branch string
}

// checkedOuts returns every working tree of the repository, the main one first.
func (r Repo) checkedOuts(ctx context.Context) (trees []checkedOut, err error) {
	output, err := r.git(ctx, "worktree", "list", "--porcelain")
	for line := range strings.SplitSeq(output, "\n") {
		switch name, value, _ := strings.Cut(line, " "); name {
		case "worktree":
			trees = append(trees, checkedOut{top: value})
		case "branch":
			trees[len(trees)-1].branch = strings.TrimPrefix(value, headsPrefix)
		}
	}
	return trees, err
}

func targetKey(branch string) string {
	return "branch." + branch + ".sinarisTarget"
}

// worktreeOf says where a task's worktree is or would be. Its Target is empty if it has no branch.
func (r Repo) worktreeOf(ctx context.Context, main checkedOut, task domain.TaskID) Worktree {
	w := Worktree{Task: task, Branch: branchPrefix + task.String()}
	w.home = checkout.LocalOf(filepath.Join(main.top, r.prefix))
	w.tree = r.at(w.home.Path("worktrees/"+task.String()), r.prefix)
	w.Path = w.tree.Root()
	w.Target, _ = r.git(ctx, "config", "--get", targetKey(w.Branch)) // It fails if there is none.
	return w
}

// lock makes changes to worktrees take turns, since git refuses to write its settings for two at once.
func (w Worktree) lock() (unlock func(), err error) {
	path, err := w.home.Prepare("worktrees/lock")
	if err != nil {
		return nil, err
	}
	turn := flock.New(path)
	return func() { _ = turn.Close() }, turn.Lock()
}

// Target returns the branch that a new worktree would start from and land on.
func (r Repo) Target(ctx context.Context) (string, error) {
	s, err := r.status(ctx)
	if err == nil && (s.Commit == "" || s.Branch == "") {
		err = domain.Errorf(domain.Invalid, "a worktree starts from a branch that has a commit, and %s is on none", r.Root()).
			Next("commit, or check a branch out")
	}
	own, _ := r.git(ctx, "config", "--get", targetKey(s.Branch)) // Only a task's branch has one.
	return cmp.Or(own, s.Branch), err
}

// OpenWorktree returns a task's worktree, and makes what is missing of it. With no target it makes no new branch.
func (r Repo) OpenWorktree(ctx context.Context, task domain.TaskID, target string) (Worktree, error) {
	trees, err := r.checkedOuts(ctx)
	if err != nil {
		return Worktree{}, err
	}
	w := r.worktreeOf(ctx, trees[0], task)
	unlock, err := w.lock()
	if err != nil {
		return w, err
	}
	defer unlock()
	if _, err := os.Stat(filepath.Join(w.tree.top, ".git")); err == nil && w.Target != "" {
		return w, nil
	}
	if w.Target == "" {
		if target == "" {
			return w, domain.Errorf(domain.NotFound, "this repository has no branch for %s", task).
				Next("only a task that was claimed here with --worktree is landed; it may have been already")
		}
		if w.Target = target; !r.hasBranch(ctx, w.Branch) {
			if _, err := r.git(ctx, "branch", "--no-track", w.Branch, headsPrefix+target); err != nil {
				return w, err
			}
		}
		if _, err := r.git(ctx, "config", targetKey(w.Branch), target); err != nil {
			return w, err
		}
	}
	// Git still lists a worktree whose folder was deleted by hand, and then needs the force.
	_, err = r.git(ctx, "worktree", "add", "--quiet", "--force", w.tree.top, w.Branch)
	return w, err
}

// Worktrees returns the worktrees that tasks have.
func (r Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	trees, err := r.checkedOuts(ctx)
	worktrees := []Worktree{}
	for _, tree := range trees {
		if task := domain.ParseID[domain.TaskID](filepath.Base(tree.top)); task != 0 {
			if w := r.worktreeOf(ctx, trees[0], task); w.tree.top == tree.top && w.Target != "" {
				worktrees = append(worktrees, w)
			}
		}
	}
	slices.SortFunc(worktrees, func(a, b Worktree) int { return cmp.Compare(a.Task, b.Task) })
	return worktrees, err
}

// Lacks reports whether some work is not in this checkout, as far as git can tell.
// commit is empty for work that was not committed when it was reported on the branch.
func (r Repo) Lacks(ctx context.Context, branch, commit string) bool {
	if commit != "" {
		return !r.isAncestor(ctx, commit, "HEAD")
	}
	if current, _ := r.git(ctx, "branch", "--show-current"); branch == "" || branch == current || !r.hasBranch(ctx, branch) {
		return false
	}
	return strings.HasPrefix(branch, branchPrefix) || !r.isAncestor(ctx, headsPrefix+branch, "HEAD")
}

func (r Repo) hasBranch(ctx context.Context, branch string) bool {
	_, err := r.git(ctx, "show-ref", "--verify", headsPrefix+branch)
	return err == nil
}

// ForkPoint returns the last commit that what is checked out shares with a branch, and whether it has any of its own.
func (r Repo) ForkPoint(ctx context.Context, branch string) (fork State, isAhead bool) {
	commit, err := r.git(ctx, "merge-base", "HEAD", headsPrefix+branch)
	return State{Commit: commit}, err == nil && !r.isAncestor(ctx, "HEAD", commit)
}

// Repo returns the worktree as a checkout.
func (w Worktree) Repo() Repo {
	return w.tree
}

// whole is the worktree with nothing left out, even if the checkout is one folder of it.
func (w Worktree) whole() Repo {
	return w.tree.at(w.tree.top, "")
}

// HasUnlandedWork reports whether it has a change or a commit that its target lacks. In doubt, it has.
func (w Worktree) HasUnlandedWork(ctx context.Context) bool {
	s, err := w.whole().status(ctx)
	target := headsPrefix + w.Target
	return err != nil || len(s.dirty) > 0 || !w.tree.isAncestor(ctx, "HEAD", target) || !w.tree.isAncestor(ctx, headsPrefix+w.Branch, target)
}

// Remove deletes a worktree and its branch, unless it has unlanded work or holds the working folder.
func (r Repo) Remove(ctx context.Context, w Worktree) (isRemoved bool, err error) {
	here, err := filepath.EvalSymlinks(r.top)
	if err != nil || here == w.tree.top || w.HasUnlandedWork(ctx) {
		return false, err
	}
	unlock, err := w.lock()
	if err != nil {
		return false, err
	}
	defer unlock()
	// With no force, git looks for changes again.
	if _, err := r.git(ctx, "worktree", "remove", w.tree.top); err != nil {
		return false, err
	}
	_, err = r.git(ctx, "branch", "--delete", "--force", w.Branch)
	return true, err
}
