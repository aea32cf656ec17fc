package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// Condition is how a worktree stands with git and the disk.
type Condition string

// The conditions. [Pool.Mend] makes a lost, a moved and an inside worktree sound.
const (
	Sound Condition = "sound"
	// Lost is one whose folder is gone.
	Lost Condition = "lost"
	// Moved is one that git no longer ties to its repository, as after the project's folder is renamed.
	Moved Condition = "moved"
	// Inside is one that the first release made inside the checkout.
	Inside Condition = "inside"
	// OffBranch is one that has something other than its branch checked out.
	OffBranch Condition = "off_branch"
	// Stranded is one that no command here will use: its task is another workspace's, its branch is gone, or it is another repository's.
	Stranded Condition = "stranded"
)

// Worktree is the working tree and branch of one task.
type Worktree struct {
	Task domain.TaskID `json:"task,omitzero"`
	// Path is the checkout's root within it.
	Path   string `json:"path"`
	Branch string `json:"branch"`
	// Target is the branch that it lands on.
	Target string `json:"target"`
	Ports  Ports  `json:"ports,omitzero"`

	tree      Tree
	record    branch
	condition Condition
	// listed is what git has down for its folder, if anything.
	listed checkedOut
	// isUnrecorded says that git lacks its record.
	isUnrecorded bool
	// isNew says that this process has made it, and its branch too if isNewBranch.
	isNew, isNewBranch bool
}

// Tree returns the worktree as a place to run git and commands.
func (w Worktree) Tree() Tree {
	return w.tree
}

// Condition returns how it stood when it was found.
func (w Worktree) Condition() Condition {
	return w.condition
}

// Base returns the commit that its change is measured from. What it has merged in from its target is no part of that change.
func (w Worktree) Base(ctx context.Context) repo.State {
	fork, isAhead := w.tree.ForkPoint(ctx, w.Target)
	if isAhead || (fork.Commit != "" && fork.Commit != w.record.base && w.hasOnlyFollowed(ctx)) {
		return fork
	}
	return repo.State{Commit: w.record.base}
}

// hasOnlyFollowed tells a branch that has caught up with its target from one whose own commits have gone there.
func (w Worktree) hasOnlyFollowed(ctx context.Context) bool {
	moves, _ := w.tree.Git(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%gs", repo.HeadsPrefix+w.Branch, "--") // It may have no log.
	return moves != "" && !strings.Contains("\n"+moves, "\ncommit") && !strings.Contains(moves, "pick")
}

// IsOf reports whether it is a task's.
func (w Worktree) IsOf(task Task) bool {
	if w.record.task != "" {
		return w.record.task == task.key()
	}
	noted := w.firstClaim().TaskCreatedAt
	return w.Task == task.ID && (noted.IsZero() || noted.Equal(task.CreatedAt))
}

// All returns the worktree of every task that has a branch, by task. It changes nothing.
func (p *Pool) All(ctx context.Context) ([]Worktree, error) {
	return p.where(ctx, func(branch) bool { return true })
}

// Find returns a task's worktree, if the task has a branch here. It changes nothing.
func (p *Pool) Find(ctx context.Context, task Task) (w Worktree, isFound bool, err error) {
	found, err := p.where(ctx, func(b branch) bool { return b.taskID() == task.ID })
	found = slices.DeleteFunc(found, func(w Worktree) bool { return !w.IsOf(task) })
	if err != nil {
		return Worktree{}, false, err
	}
	if len(found) == 0 {
		return p.findRestored(ctx, task)
	}
	// `git branch --copy` gives the copy the same settings. The one that is checked out is the task's.
	i := slices.IndexFunc(found, func(w Worktree) bool { return w.listed.branch == w.Branch })
	return found[max(i, 0)], true, nil
}

// findRestored finds a task's branch that was deleted and made again by hand, and so has lost its settings.
func (p *Pool) findRestored(ctx context.Context, task Task) (w Worktree, isFound bool, err error) {
	m := p.markOf(task)
	if m.Repository != p.common || !p.here.HasBranch(ctx, m.Branch) {
		return Worktree{}, false, nil
	}
	if taken, err := p.where(ctx, func(b branch) bool { return b.name == m.Branch }); err != nil || len(taken) > 0 {
		return Worktree{}, false, err
	}
	trees, err := p.checkedOuts(ctx)
	if err != nil {
		return Worktree{}, false, err
	}
	w = p.locate(ctx, branch{name: m.Branch, task: task.key(), target: m.Target, slot: m.Slot, base: m.Base}, trees)
	w.isUnrecorded = true
	return w, true, nil
}

// Around returns the task's worktree that the pool was opened in, if it was opened in one.
func (p *Pool) Around(ctx context.Context) (w Worktree, isFound bool, err error) {
	if repo.Resolved(p.here.GitFolder()) == p.common {
		return Worktree{}, false, nil
	}
	all, err := p.All(ctx)
	if i := slices.IndexFunc(all, func(w Worktree) bool { return w.tree.Top() == p.here.Top() }); i >= 0 {
		return all[i], true, nil
	}
	return Worktree{}, false, err
}

func (p *Pool) where(ctx context.Context, isWanted func(branch) bool) ([]Worktree, error) {
	branches, err := p.branches(ctx)
	// A branch that is deleted with update-ref leaves its settings behind.
	branches = slices.DeleteFunc(branches, func(b branch) bool { return !isWanted(b) || !p.here.HasBranch(ctx, b.name) })
	if err != nil || len(branches) == 0 {
		return nil, err
	}
	trees, err := p.checkedOuts(ctx)
	if err != nil {
		return nil, err
	}
	return domain.Map(branches, func(b branch) Worktree { return p.locate(ctx, b, trees) }), nil
}

// locate says where a branch's tree is: wherever the branch is checked out, and otherwise in its slot.
func (p *Pool) locate(ctx context.Context, b branch, trees []checkedOut) Worktree {
	top := b.slot.top()
	if b.task == "" {
		top = p.firstPlace(trees[0].top, b.taskID())
	}
	onBranch := slices.DeleteFunc(slices.Clone(trees), func(t checkedOut) bool { return t.branch != b.name || !exists(t.top) || isAnothers(t.top, b) })
	if len(onBranch) > 0 && !slices.ContainsFunc(onBranch, func(t checkedOut) bool { return t.top == top }) {
		top = onBranch[0].top
	}
	w := Worktree{Task: b.taskID(), Branch: b.name, Target: p.presentName(ctx, b.target), record: b}
	if i := slices.IndexFunc(trees, func(t checkedOut) bool { return t.top == top }); i >= 0 {
		w.listed = trees[i]
	}
	w.tree = p.treeAt(top, b.slot, trees, w.Target)
	w.Path, w.condition = w.tree.Root(), p.conditionOf(w)
	if b.slot != "" {
		w.Ports = b.slot.note().Ports
	}
	return w
}

// isAnothers reports whether a folder is a slot other than a branch's own. What is checked out there by mistake does not make it the branch's.
func isAnothers(top string, b branch) bool {
	return slotAround(top) == slot(top) && slot(top) != b.slot
}

func (p *Pool) conditionOf(w Worktree) Condition {
	top := w.tree.Top()
	switch isLinked := exists(w.tree.GitFolder()); {
	case !exists(filepath.Join(top, ".git")):
		return Lost
	case w.record.task == "" && strings.Contains(top, firstFolder):
		return Inside
	case isLinked && w.tree.CommonFolder() != p.common:
		return Stranded
	case !isLinked || w.listed.top == "":
		return Moved
	case w.listed.branch != w.Branch:
		return OffBranch
	}
	return Sound
}

// Problem says what is wrong with a worktree as it was found, and how to mend it. It is nil for one that is sound.
func (w Worktree) Problem() *domain.Error {
	const repair = "run `sinaris worktree repair`"
	switch w.condition {
	case Lost:
		return domain.Errorf(domain.NotFound, "the worktree of %s, %s, is gone", w.Task, w.Path).
			Next("%s to make it again from its branch; if you moved it, run that where it is now", repair)
	case Moved:
		return domain.Errorf(domain.NotFound, "git no longer ties the worktree of %s, %s, to this repository", w.Task, w.Path).Next(repair)
	case Inside:
		return domain.Errorf(domain.Invalid, "the worktree of %s is inside the checkout, where each one's tests find the other's files", w.Task).
			Next("%s to move it out", repair)
	case OffBranch:
		if w.listed.branch == "" {
			return domain.Errorf(domain.InvalidTransition, "%s is on no branch, and the work of %s is on %s", w.Path, w.Task, w.Branch).
				Next("finish what git is doing there, or run `git checkout %s` there", w.Branch)
		}
		return domain.Errorf(domain.InvalidTransition, "%s is on %s, and the work of %s is on %s", w.Path, w.listed.branch, w.Task, w.Branch).
			Next("run `git checkout %s && git merge %s` there", w.Branch, w.listed.branch)
	case Stranded:
		return domain.Errorf(domain.Invalid, "the worktree of %s, %s, belongs to the repository that this one is a copy of, %s",
			w.Task, w.Path, strings.TrimSuffix(w.tree.CommonFolder(), "/.git")).Next("run this there")
	case Sound:
	}
	return nil
}

// Strays returns the folders of the pool that hold a tree which no branch of all names.
func (p *Pool) Strays(all []Worktree) (folders []string) {
	entries, _ := os.ReadDir(p.folder) // It is absent until there is a worktree.
	for _, entry := range entries {
		s := slot(filepath.Join(p.folder, entry.Name()))
		isNamed := slices.ContainsFunc(all, func(w Worktree) bool { return w.record.slot == s })
		if use := s.note().Use; isSlotName(entry.Name()) && !isNamed && use != forLanding && use != inMaking {
			folders = append(folders, s.top())
		}
	}
	first := filepath.Join(p.here.Root(), firstFolder)
	entries, _ = os.ReadDir(first) // Only the first release made it.
	for _, entry := range entries {
		top := filepath.Join(first, entry.Name())
		if entry.IsDir() && !slices.ContainsFunc(all, func(w Worktree) bool { return w.tree.Top() == top }) {
			folders = append(folders, top)
		}
	}
	return folders
}
