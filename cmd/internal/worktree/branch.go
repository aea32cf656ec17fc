package worktree

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// A task's branch has these settings in git, which moves them along when the branch is renamed.
const (
	taskSetting   = "sinarisTask"
	targetSetting = "sinarisTarget"
	treeSetting   = "sinarisTree"
	baseSetting   = "sinarisBase"
)

// Task tells one task from every other, such as that of another workspace with the same number.
type Task struct {
	Workspace uuid.UUID
	ID        domain.TaskID
	CreatedAt time.Time
}

func (t Task) key() string {
	return fmt.Sprintf("%s_%s_%d", t.ID, t.Workspace, t.CreatedAt.UnixMicro())
}

// branch is one that was made for a task.
type branch struct {
	name, target string
	// task is its task's key. It is empty, as slot and base are, until a branch of the first release has been moved out of the checkout.
	task string
	slot slot
	// base is the commit that its change is measured from once the target has all of it.
	base string
	// firstFolder is the name of the folder in which the first release checked it out, which is its task's id.
	firstFolder string
}

func (b branch) taskID() domain.TaskID {
	id, _, _ := strings.Cut(cmp.Or(b.task, b.firstFolder, path.Base(b.name)), "_")
	return domain.ParseID[domain.TaskID](id)
}

func (p *Pool) branches(ctx context.Context) ([]branch, error) {
	output, err := p.here.Git(ctx, "config", "--local", "--list", "-z")
	byName := map[string]branch{}
	for _, record := range repo.Records(output) {
		key, value, _ := strings.Cut(record, "\n")
		rest, isOfBranch := strings.CutPrefix(key, "branch.")
		dot := strings.LastIndex(rest, ".")
		if !isOfBranch || dot < 0 {
			continue
		}
		b := byName[rest[:dot]]
		b.name = rest[:dot]
		switch rest[dot+1:] {
		case strings.ToLower(taskSetting):
			b.task = value
		case strings.ToLower(targetSetting):
			b.target = value
		case strings.ToLower(treeSetting):
			b.slot = slot(value)
		case strings.ToLower(baseSetting):
			b.base = value
		}
		byName[b.name] = b
	}
	all := slices.DeleteFunc(slices.Collect(maps.Values(byName)), func(b branch) bool { return b.target == "" })
	if err == nil {
		err = p.findFirstFolders(ctx, all)
	}
	all = slices.DeleteFunc(all, func(b branch) bool { return b.taskID() == 0 })
	slices.SortFunc(all, func(a, b branch) int { return cmp.Or(cmp.Compare(a.taskID(), b.taskID()), cmp.Compare(a.name, b.name)) })
	return all, err
}

func (p *Pool) set(ctx context.Context, branch, setting, value string) error {
	_, err := p.here.Git(ctx, "config", "--local", "branch."+branch+"."+setting, value)
	return err
}

// record writes a branch's settings. The target comes last, since a branch counts as a task's once it has one. The pool is locked.
func (p *Pool) record(ctx context.Context, b branch) error {
	for _, setting := range [][2]string{{taskSetting, b.task}, {treeSetting, b.slot.top()}, {baseSetting, b.base}, {targetSetting, b.target}} {
		if err := p.set(ctx, b.name, setting[0], setting[1]); err != nil {
			return err
		}
	}
	return nil
}

// freeName returns a name for a task's new branch. The usual one may be another workspace's, or the user's.
func (p *Pool) freeName(ctx context.Context, id domain.TaskID) string {
	name := repo.TaskBranchPrefix + id.String()
	for number := 2; p.here.HasBranch(ctx, name); number++ {
		name = fmt.Sprintf("%s%s-%d", repo.TaskBranchPrefix, id, number)
	}
	return name
}

// Target returns the branch that a new worktree would start from and land on. In a task's worktree, that is the task's own target.
func (p *Pool) Target(ctx context.Context) (string, error) {
	w, isInOne, err := p.Around(ctx)
	switch {
	case err != nil:
		return "", err
	case isInOne && p.here.HasBranch(ctx, w.Target):
		return w.Target, nil
	case isInOne || IsTree(p.here.Top()):
		return "", domain.Errorf(domain.NotFound, "%s is another task's worktree, and the branch that it was made from is not known or is gone", p.here.Root()).
			Next("run this in the main checkout")
	}
	current, err := p.here.Git(ctx, "rev-parse", "--symbolic-full-name", "HEAD")
	target, isOnBranch := strings.CutPrefix(current, repo.HeadsPrefix)
	if err != nil || !isOnBranch {
		return "", domain.Errorf(domain.Invalid, "a worktree starts from a branch that has a commit, and %s is on none", p.here.Root()).
			Next("commit, or check a branch out")
	}
	return target, nil
}

// presentName follows a branch that has been renamed, which git notes in its log. If the branch is gone, it returns the name as it was.
func (p *Pool) presentName(ctx context.Context, name string) string {
	if p.here.HasBranch(ctx, name) {
		return name
	}
	renamed := "--grep-reflog=renamed " + repo.HeadsPrefix + name + " to "
	entry, _ := p.here.Git(ctx, "log", "--walk-reflogs", "--branches", "--fixed-strings", renamed, "--max-count=1", "--no-show-signature", "--format=%gD", "--")
	present, _, _ := strings.Cut(strings.TrimPrefix(entry, repo.HeadsPrefix), "@{")
	return cmp.Or(present, name)
}

// TargetProblem says that a worktree's target is gone, and how to choose another. It is nil if the target is there.
func (p *Pool) TargetProblem(ctx context.Context, w Worktree) *domain.Error {
	if p.here.HasBranch(ctx, w.Target) {
		return nil
	}
	return domain.Errorf(domain.NotFound, "%s is to land on the branch %s, which is gone", w.Task, w.Target).
		Next("choose another with `sinaris task land %s --into BRANCH`", w.Task)
}

// Retarget has a worktree land on another branch from now on.
func (p *Pool) Retarget(ctx context.Context, w Worktree, target string) (Worktree, error) {
	if target == w.Branch || !p.here.HasBranch(ctx, target) {
		return w, domain.Errorf(domain.NotFound, "%.100q is no branch that %s can land on", target, w.Task).Next("name one that `git branch` lists")
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return w, err
	}
	defer unlock()
	w.Target = target
	return w, p.set(ctx, w.Branch, targetSetting, target)
}
