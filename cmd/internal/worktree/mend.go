package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// Mend returns a task's worktree once it is where it should be, and tied to git. It may be off its branch, or yet to be set up.
func (p *Pool) Mend(ctx context.Context, w Worktree, task Task) (Worktree, error) {
	if !w.needsMending() {
		return w, nil
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return w, err
	}
	defer unlock()
	if w, err = p.findAgain(ctx, task); err != nil {
		return w, err
	}
	return p.mend(ctx, w, task)
}

func (w Worktree) needsMending() bool {
	isTied := w.condition == Sound || w.condition == OffBranch
	return !isTied || w.isUnrecorded || w.record.task == "" || w.record.slot.note().Use == inMaking || w.Target != w.record.target
}

func (p *Pool) findAgain(ctx context.Context, task Task) (Worktree, error) {
	w, isFound, err := p.Find(ctx, task)
	if err == nil && !isFound {
		err = domain.Errorf(domain.NotFound, "the branch of %s has just been removed", task.ID).Next("run this again")
	}
	return w, err
}

// mend is [Pool.Mend] with the pool locked.
func (p *Pool) mend(ctx context.Context, w Worktree, task Task) (_ Worktree, err error) {
	if !w.needsMending() {
		return w, nil
	}
	if w.condition == Stranded {
		return w, w.Problem()
	}
	wasHere := w.condition == Inside && w.tree.Top() == p.here.Top()
	if w.record.task == "" {
		if wasHere {
			p.here = p.here.At(w.tree.source, p.here.Prefix())
		}
		err = p.adopt(ctx, w, task)
	} else {
		w.record.target = w.Target
		err = p.record(ctx, w.record)
	}
	if err != nil {
		return w, err
	}
	if w, err = p.findAgain(ctx, task); err != nil {
		return w, err
	}
	isUnfinished := w.record.slot.note().Use == inMaking
	switch {
	case isUnfinished:
		err = p.makeAgain(ctx, w)
	case w.condition == Lost || w.condition == Moved:
		err = p.relink(ctx, w)
	}
	if err != nil {
		return w, err
	}
	if w, err = p.findAgain(ctx, task); err != nil {
		return w, err
	}
	if err := relinkSubmodules(ctx, w.tree.whole(), w.tree.GitFolder()); err != nil {
		return w, err
	}
	if wasHere {
		return w, domain.Errorf(domain.Invalid, "the folder that you are in has been moved to %s", w.Path).Next("go there, and run this again")
	}
	w.isNew = isUnfinished
	return w, p.setMark(w.record)
}

// makeAgain checks out a tree whose making was killed. No one was given it, but whatever is in it is kept all the same.
func (p *Pool) makeAgain(ctx context.Context, w Worktree) error {
	s := w.record.slot
	if exists(s.top()) {
		if err := move(ctx, s.top(), p.keptFolder(w.Task)); err != nil {
			return err
		}
	}
	if admin := p.adminOf(s.top()); admin != "" {
		if err := removeAll(admin); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(s.file(".made")); err != nil {
		return err
	}
	if err := p.checkOut(ctx, s, head{branch: w.Branch}); err != nil {
		return err
	}
	return s.edit(func(n *note) { n.Use, n.IsSetUp = forTask, false })
}

// relink ties a tree to git again. If it was lost, each file that is missing comes back as it was last staged. None is overwritten.
func (p *Pool) relink(ctx context.Context, w Worktree) (err error) {
	top, s := w.tree.Top(), w.record.slot
	isGone := !exists(top)
	if err := os.MkdirAll(top, 0o700); err != nil {
		return err
	}
	if w.condition == Lost {
		err := s.edit(func(n *note) {
			n.Use, n.IsLast, n.IsSetUp = forTask, true, n.IsSetUp && !isGone
			if n.Ports.First == 0 {
				n.Ports = freePorts(s)
			}
		})
		if err != nil {
			return err
		}
	}
	if admin := p.adminFor(w); admin != "" {
		err = link(admin, top)
	} else if _, err = p.register(ctx, top, head{branch: w.Branch}); err == nil {
		_, err = w.tree.Git(ctx, "reset", "--quiet", "--no-recurse-submodules")
	}
	if err != nil || w.condition != Lost {
		return err
	}
	if err := restoreMissing(ctx, w.tree.whole()); err != nil {
		// A tree with some of its files would be judged as if the rest had been deleted. With no link, it is lost again.
		return errors.Join(err, os.Remove(filepath.Join(top, ".git")))
	}
	p.warn(fmt.Sprintf("the worktree of %s was gone, and has been made again in %s: it has what was committed or staged", w.Task, w.Path))
	return nil
}

// adminFor returns the admin folder of a worktree, or "". If git moved the tree before it was lost, that names another place than its slot.
func (p *Pool) adminFor(w Worktree) string {
	if admin := p.adminOf(w.tree.Top()); admin != "" {
		return admin
	}
	entries, _ := os.ReadDir(filepath.Join(p.common, "worktrees")) // It is absent if there is none.
	for _, entry := range entries {
		admin := filepath.Join(p.common, "worktrees", entry.Name())
		head, _ := os.ReadFile(filepath.Join(admin, "HEAD")) // One that cannot be read is no one's.
		if strings.TrimSpace(string(head)) == "ref: "+repo.HeadsPrefix+w.Branch && !exists(topOf(admin)) {
			return admin
		}
	}
	return ""
}

func restoreMissing(ctx context.Context, tree repo.Repo) error {
	missing, err := tree.Git(ctx, "ls-files", "-z", "--deleted")
	if err != nil || missing == "" {
		return err
	}
	call := inParallel("checkout-index", "--index", "-z", "--stdin")
	call.Input = slices.Compact(repo.Records(missing))
	_, err = tree.Run(ctx, call)
	return err
}
