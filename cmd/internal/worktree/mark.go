package worktree

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
)

// mark says that a task was given a worktree. It lies outside the repository,
// so that a deleted branch, or a command in another clone, is not taken for a task that never had one.
type mark struct {
	// Repository is git's folder for it.
	Repository string `json:"repository"`
	// The rest are the branch's settings, which git deletes with it.
	Branch string `json:"branch"`
	Target string `json:"target"`
	Slot   slot   `json:"slot"`
	Base   string `json:"base"`
}

func markFile(pool, task string) string {
	return filepath.Join(pool, ".tasks", task)
}

// markOf returns the zero value for a task that has none.
func (p *Pool) markOf(task Task) (m mark) {
	for _, pool := range poolsBeside(p.folder) {
		readJSON(markFile(pool, task.key()), &m)
	}
	return m
}

func (p *Pool) setMark(b branch) error {
	p.clearMark(b.task)
	return writeJSON(markFile(p.folder, b.task), mark{Repository: p.common, Branch: b.name, Target: b.target, Slot: b.slot, Base: b.base})
}

func (p *Pool) clearMark(task string) {
	for _, pool := range poolsBeside(p.folder) {
		_ = os.Remove(markFile(pool, task)) // At most one has it.
	}
}

// CheckNotElsewhere refuses a task that was last given a worktree which this repository cannot show: in another clone, or on a branch that is gone.
func (p *Pool) CheckNotElsewhere(task Task, hasBranch bool) *domain.Error {
	switch m := cmp.Or(p.markOf(task), p.firstMark(task)); {
	case m.Repository == "":
		return nil
	case m.Repository != p.common && exists(m.Repository):
		return domain.Errorf(domain.NotFound, "the work of %s is on %s in another clone, %s", task.ID, m.Branch, strings.TrimSuffix(m.Repository, "/.git")).
			Next("run this there")
	case !hasBranch:
		return domain.Errorf(domain.NotFound, "the work of %s was on the branch %s, which is gone", task.ID, m.Branch).
			Next("bring it back with `git branch %s COMMIT`", m.Branch)
	}
	return nil
}

// Marked returns the ids of a workspace's tasks that were given a worktree here, and have not had it removed.
func (p *Pool) Marked(workspace uuid.UUID) (ids []domain.TaskID) {
	entries, _ := os.ReadDir(markFile(p.folder, "")) // It is absent until there is one.
	for _, entry := range entries {
		if strings.Contains(entry.Name(), workspace.String()) {
			ids = append(ids, branch{task: entry.Name()}.taskID())
		}
	}
	return ids
}

// Forget lets a task go on without the worktree that it was last given.
func (p *Pool) Forget(task Task) {
	p.clearMark(task.key())
	if p.firstMark(task).Repository != "" {
		_ = os.Remove(firstClaimFile(p.here.Root(), task.ID)) // If it stays, so does the refusal.
	}
}
