package worktree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// Start returns a task's worktree, mended if need be. If the task has no branch, it gets one from target, with a tree that is yet to be set up.
// If that fails, nothing of it is left. session is the one that is to work there.
func (p *Pool) Start(ctx context.Context, task Task, target string, session uuid.UUID) (Worktree, error) {
	unlock, err := p.lock(ctx)
	if err != nil {
		return Worktree{}, err
	}
	defer unlock()
	w, isFound, err := p.Find(ctx, task)
	switch {
	case err != nil:
	case isFound:
		w, err = p.mend(ctx, w, task)
	default:
		w, err = p.create(ctx, task, target)
	}
	if err != nil {
		return w, err
	}
	if err := p.setMark(w.record); err != nil {
		return w, err
	}
	return w, w.record.slot.edit(func(n *note) {
		if !slices.Contains(n.Sessions, session) {
			n.Sessions = append(n.Sessions, session)
		}
	})
}

func (p *Pool) create(ctx context.Context, task Task, target string) (w Worktree, err error) {
	b := branch{name: p.freeName(ctx, task.ID), task: task.key(), target: target}
	if b.base, err = p.here.Git(ctx, "rev-parse", "--verify", repo.HeadsPrefix+target); err != nil {
		return w, err
	}
	if _, err := p.here.Git(ctx, "branch", "--no-track", b.name, b.base); err != nil {
		return w, err
	}
	defer func() {
		if err != nil {
			_, _ = p.here.Git(context.WithoutCancel(ctx), "branch", "--delete", "--force", b.name) // The first failure is the one to report.
		}
	}()
	// The branch is recorded before its tree is made, so that a claim which is killed meanwhile is taken up where it stopped.
	b.slot, err = p.takeTree(ctx, head{branch: b.name}, forTask, func(s slot) error {
		b.slot = s
		return p.record(ctx, b)
	})
	if err != nil {
		return w, err
	}
	trees, err := p.checkedOuts(ctx)
	if err != nil {
		return w, err
	}
	w = p.locate(ctx, b, trees)
	w.isNew, w.isNewBranch = true, true
	return w, nil
}

// takeTree checks something out in a spare if there is one that will do, and otherwise in a new slot. The pool is locked.
// chosen is told of a slot before it is filled. If that fails, the slot is emptied again.
func (p *Pool) takeTree(ctx context.Context, h head, purpose use, chosen func(slot) error) (slot, error) {
	named, err := p.namedSlots(ctx)
	if err != nil {
		return "", err
	}
	p.sweepKilled(named)
	fill := func(s slot, checkOut func() error) error {
		err := chosen(s)
		if err == nil {
			err = checkOut()
		}
		if err == nil {
			err = s.edit(func(n *note) { n.Use = purpose })
		}
		if err != nil && repo.IsDiskFull(p.folder) {
			err = repo.DiskFull(p.folder, "no tree could be checked out there")
		}
		if err != nil {
			p.discard(s)
		}
		return err
	}
	for _, s := range sparesIn(p.folder) {
		// A spare holds nothing that cannot be made again, so one that will not do is only thrown away.
		if slices.Contains(named, s) || !p.willDo(ctx, s, h) {
			p.discard(s)
			continue
		}
		if err := writeJSON(s.file(".json"), note{Use: inMaking, Ports: s.note().Ports, Since: time.Now(), IsReused: true}); err != nil {
			return s, err
		}
		if err := fill(s, func() error { return p.reuse(ctx, s, h) }); err == nil || ctx.Err() != nil {
			return s, err
		}
	}
	s, err := p.newSlot(named)
	if err != nil {
		return s, err
	}
	return s, fill(s, func() error { return p.checkOut(ctx, s, h) })
}

// inParallel has git write files with a worker for each core.
func inParallel(args ...string) repo.Call {
	return repo.Call{Options: []string{"-c", "checkout.workers=0"}, Args: args}
}

func (p *Pool) checkOut(ctx context.Context, s slot, h head) error {
	_, err := p.here.Run(ctx, inParallel(h.addArgs(s.top())...))
	return err
}

// sparesIn returns the spares of a pool's folder, the latest first.
func sparesIn(folder string) []slot {
	spares := slices.DeleteFunc(slotsIn(folder), func(s slot) bool { return s.note().Use != asSpare })
	slices.SortFunc(spares, func(a, b slot) int { return b.note().Since.Compare(a.note().Since) })
	return spares
}

// willDo reports whether a spare can be brought to a head. It cannot if someone has since written to its old path.
func (p *Pool) willDo(ctx context.Context, s slot, h head) bool {
	return !exists(s.top()) && p.canMove(ctx, s.note().Commit, h.revision(), ".gitignore")
}

// canMove reports whether a tree can go from one commit to another. It cannot if the change bears on files that git would not write again,
// or is to a file with one of some other names.
func (p *Pool) canMove(ctx context.Context, from, to string, others ...string) bool {
	changes, err := changesBetween(ctx, p.here, from, to)
	names := append([]string{".gitattributes", ".gitmodules", ".lfsconfig"}, others...)
	return err == nil && !slices.ContainsFunc(changes, func(c change) bool { return c.isUnlinking() || slices.Contains(names, path.Base(c.path)) })
}

// reuse moves a spare back to its slot. With its old index, git writes only the files that differ.
func (p *Pool) reuse(ctx context.Context, s slot, h head) error {
	if err := os.Rename(s.parked(), s.top()); err != nil {
		return err
	}
	admin, err := p.register(ctx, s.top(), h)
	if err != nil {
		return err
	}
	if err := move(ctx, s.file(".index"), filepath.Join(admin, "index")); err != nil {
		return err
	}
	_, err = p.here.At(s.top(), "").Run(ctx, inParallel("checkout", "--quiet", "--force", "--no-recurse-submodules", "HEAD", "--"))
	return err
}

// discard deletes a slot's tree if no one has been given it: a spare, a landing's, or one in the making. The pool is locked.
func (p *Pool) discard(s slot) {
	// What cannot be deleted takes up its number, and nothing more.
	_ = removeAll(s.parked())
	if use := s.note().Use; use == inMaking || use == forLanding {
		if admin := p.adminOf(s.top()); admin != "" {
			_ = removeAll(admin)
		}
		_ = removeAll(s.top())
	}
	s.forget()
}

// Abandon takes back what [Pool.Start] has made, for a claim that is undone. A worktree that was there before stays.
func (p *Pool) Abandon(ctx context.Context, w Worktree) error {
	if !w.isNewBranch {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := w.record.slot.edit(func(n *note) { n.Use = inMaking }); err != nil {
		return err
	}
	p.discard(w.record.slot)
	p.clearMark(w.record.task)
	_, err = p.here.Git(ctx, "branch", "--delete", "--force", w.Branch)
	return err
}
