package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

const (
	// KeptDays is how long the ignored files of a removed worktree are kept, and how long a spare waits.
	KeptDays = 14
	// mostSpares is how many prepared trees a repository keeps.
	mostSpares = 4
	// keptTime ends the name of a folder of kept files.
	keptTime = "20060102-150405.000"
)

// Removal is what became of a worktree that was to be removed.
type Removal struct {
	// Removed says that the worktree and its branch are gone.
	Removed bool `json:"removed"`
	// Stays says why they are not.
	Stays string `json:"stays,omitempty"`
	Kept  *Kept  `json:"kept,omitempty"`
}

// Kept are ignored files from a removed worktree, which may be the only copies.
type Kept struct {
	// Folder has them under the paths that they had.
	Folder string    `json:"folder"`
	Files  []string  `json:"files"`
	Until  time.Time `json:"until"`
}

// HasUnlandedWork reports whether it has a change or a commit that its target lacks. In doubt, it has.
func (p *Pool) HasUnlandedWork(ctx context.Context, w Worktree) bool {
	if !p.IsLanded(ctx, w) {
		return true
	}
	if w.condition == Lost {
		return false
	}
	s, err := surveyOf(ctx, w.tree.whole())
	return err != nil || w.unlanded(ctx, s) != ""
}

// IsLanded reports whether its target has every commit of its branch.
func (p *Pool) IsLanded(ctx context.Context, w Worktree) bool {
	return p.here.IsAncestor(ctx, repo.HeadsPrefix+w.Branch, repo.HeadsPrefix+w.Target)
}

// unlanded says what a worktree has that its target lacks, or returns "".
func (w Worktree) unlanded(ctx context.Context, s survey) string {
	target := repo.HeadsPrefix + w.Target
	switch {
	case len(s.uncommitted) > 0:
		return "it has work that is not committed: " + Listed(s.uncommitted)
	case len(s.hidden) > 0:
		return "it has changes that git was told not to see: " + Listed(s.hidden)
	case len(s.repositories) > 0:
		return "it holds a repository with commits of its own: " + Listed(s.repositories)
	case !w.tree.IsAncestor(ctx, "HEAD", target) || !w.tree.IsAncestor(ctx, repo.HeadsPrefix+w.Branch, target):
		return "it has commits that " + w.Target + " lacks"
	}
	return ""
}

// occupied says why a worktree is not ours to take back, or returns "".
func (p *Pool) occupied(ctx context.Context, w Worktree) string {
	top := w.tree.Top()
	if pid, isFound := process.WorkingIn(ctx, top); top == p.here.Top() || (isFound && pid == os.Getpid()) {
		return "you are in it"
	} else if isFound {
		return fmt.Sprintf("process %d is working in it", pid)
	}
	switch {
	case w.listed.isLocked:
		return "it is locked, with `git worktree lock`"
	case top != w.record.slot.top() && !isSlotName(filepath.Base(w.tree.GitFolder())):
		return "its branch is checked out in a folder of your own, " + top
	}
	return ""
}

// Retire removes a worktree that has been mended, and its branch, unless it has anything that its target lacks or someone is in it.
// Ignored files that neither set-up nor a build has made are kept. The tree itself may become a spare.
func (p *Pool) Retire(ctx context.Context, w Worktree) (removal Removal, err error) {
	unlock, err := p.lock(ctx)
	if err != nil {
		return removal, err
	}
	defer unlock()
	if same, err := p.where(ctx, func(b branch) bool { return b.name == w.Branch && b.task == w.record.task }); err != nil || len(same) == 0 {
		return Removal{Removed: err == nil}, err // Another command has got there first, and the slot may be another task's by now.
	}
	removal.Stays = "it is being set up"
	ifUnlocked(w.record.slot.file(".lock"), func() { removal, err = p.retire(ctx, w) })
	return removal, err
}

func (p *Pool) retire(ctx context.Context, w Worktree) (removal Removal, err error) {
	s, err := surveyOf(ctx, w.tree.whole())
	if err != nil {
		return removal, err
	}
	if removal.Stays = cmp.Or(w.unlanded(ctx, s), p.occupied(ctx, w)); removal.Stays != "" {
		return removal, nil
	}
	l, err := leftoversOf(w.tree, s)
	if err != nil {
		return removal, err
	}
	if nested, err := repositoryAmong(w.tree.Top(), slices.Concat(l.unknown, l.built)); err != nil || nested != "" {
		return Removal{Stays: "it holds a repository that git ignores: " + nested}, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := keepLog(ctx, w); err != nil {
		return removal, err
	}
	if removal.Kept, err = p.keep(ctx, w, l.unknown); err != nil {
		return removal, err
	}
	if err := p.shelve(ctx, w.tree, l, !s.isSparse); err != nil {
		return removal, err
	}
	if _, err := p.here.Git(ctx, "branch", "--delete", "--force", w.Branch); err != nil {
		return removal, err
	}
	p.clearMark(w.record.task)
	p.sweep(time.Now().AddDate(0, 0, -KeptDays))
	removal.Removed = true
	return removal, nil
}

func (p *Pool) keptFolder(id domain.TaskID) string {
	return filepath.Join(p.folder, "kept", id.String()+"_"+time.Now().UTC().Format(keptTime))
}

// removedRef has a log of the commits that only the logs of removed worktrees led to. Git expires it as it does any other.
const removedRef = "refs/sinaris/removed"

// keepLog saves the commits that were made in a worktree and then left behind, as on no branch, since its own log goes with it.
func keepLog(ctx context.Context, w Worktree) error {
	visited, _ := w.tree.Git(ctx, "rev-list", "--walk-reflogs", "--max-count=1000", "HEAD", "--") // It may have no log.
	if visited == "" {
		return nil
	}
	left, err := w.tree.Git(ctx, slices.Concat([]string{"rev-list", "--reverse"}, strings.Fields(visited), []string{"--not", "--branches", "--remotes", "--"})...)
	if err != nil || left == "" {
		return err
	}
	// It ends at a commit of the target, so that the ref itself holds on to nothing.
	for _, commit := range append(strings.Fields(left), "HEAD") {
		if _, err := w.tree.Git(ctx, "update-ref", "--create-reflog", "-m", "the worktree of "+w.Task.String(), removedRef, commit); err != nil {
			return err
		}
	}
	return nil
}

// keep returns nil if there is nothing to keep.
func (p *Pool) keep(ctx context.Context, w Worktree, names []string) (kept *Kept, err error) {
	if len(names) > 0 {
		kept = &Kept{Folder: p.keptFolder(w.Task), Files: names, Until: time.Now().AddDate(0, 0, KeptDays).UTC().Truncate(time.Second)}
	}
	for _, name := range names {
		if err := move(ctx, filepath.Join(w.tree.Top(), name), filepath.Join(kept.Folder, name)); err != nil {
			return kept, fmt.Errorf("not all of its ignored files could be moved to %s: %w", kept.Folder, err)
		}
	}
	return kept, nil
}

// shelve takes a tree that holds nothing of value away from git, and keeps it as a spare if it can be one. The pool is locked.
func (p *Pool) shelve(ctx context.Context, t Tree, l leftovers, isWhole bool) error {
	s, admin, commit := t.slot, t.GitFolder(), t.Tip(ctx)
	n := s.note()
	// Submodules that git filled itself are kept in the admin folder, and a sparse tree lacks files that the next may need.
	isReusable := isWhole && !n.IsLast && t.Top() == s.top() && filepath.Dir(s.top()) == p.folder &&
		!exists(filepath.Join(admin, "modules")) && len(sparesIn(p.folder)) < mostSpares
	if isReusable {
		isReusable = tidy(ctx, t, l) == nil
	}
	if err := removeAll(s.parked()); err != nil {
		return err
	}
	if err := move(ctx, t.Top(), s.parked()); err != nil {
		return err
	}
	if err := removeAll(admin); err != nil {
		return err
	}
	if isReusable {
		return writeJSON(s.file(".json"), note{Use: asSpare, Ports: n.Ports, Since: time.Now(), Commit: commit})
	}
	if n.IsLast {
		// The note holds its number back.
		return errors.Join(removeAll(s.parked()), writeJSON(s.file(".json"), note{Use: retired, Since: time.Now()}))
	}
	s.forget()
	return removeAll(s.parked())
}

// tidy leaves a tree with its commit and what set-up made, and saves its index.
func tidy(ctx context.Context, t Tree, l leftovers) error {
	if err := removeLeftovers(ctx, t, l); err != nil {
		return err
	}
	// This writes an index that needs no other file, and has git look once at files that are as new as the last one.
	if _, err := t.whole().Git(ctx, "update-index", "--refresh", "--no-split-index", "--no-untracked-cache", "--no-fsmonitor", "--force-write-index"); err != nil {
		return err
	}
	index, err := os.ReadFile(filepath.Join(t.GitFolder(), "index"))
	if err != nil {
		return err
	}
	return os.WriteFile(t.slot.file(".index"), index, 0o600) //nolint:gosec // The path is the slot's own.
}
