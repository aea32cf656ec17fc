package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Sweep deletes kept files, spares and copies whose time is up, of all the user's repositories; and if asked, every spare and copy of this one.
func (p *Pool) Sweep(ctx context.Context, allSpares bool) error {
	if !exists(p.folder) {
		return nil
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	named, err := p.namedSlots(ctx)
	if err != nil {
		return err
	}
	p.sweepKilled(named)
	p.sweep(time.Now().AddDate(0, 0, -KeptDays))
	if allSpares {
		sweepSpares(p.folder, time.Now())
		sweepCopies(p.folder+copiesSuffix, time.Now())
	}
	return nil
}

// sweep deletes what is older than a moment. What it cannot delete waits for the next one. The pool is locked.
func (p *Pool) sweep(before time.Time) {
	for _, folder := range poolsBeside(p.folder) {
		entries, _ := os.ReadDir(filepath.Join(folder, "kept"))
		for _, entry := range entries {
			_, ending, _ := strings.Cut(entry.Name(), "_")
			if keptAt, err := time.Parse(keptTime, ending); err == nil && keptAt.Before(before) {
				_ = removeAll(filepath.Join(folder, "kept", entry.Name()))
			}
		}
		sweepCopies(folder, before)
		if folder == p.folder {
			sweepSpares(folder, before)
		} else {
			ifUnlocked(filepath.Join(folder, ".lock"), func() { sweepSpares(folder, before) })
		}
	}
}

func sweepSpares(folder string, before time.Time) {
	for _, s := range slotsIn(folder) {
		if n := s.note(); (n.Use == asSpare || n.Use == retired) && n.Since.Before(before) && removeAll(s.parked()) == nil {
			s.forget()
		}
	}
}

// sweepKilled deletes the trees that killed commands have left, and that no task was given. The pool is locked.
func (p *Pool) sweepKilled(named []slot) {
	for _, s := range slotsIn(p.folder) {
		if use := s.note().Use; (use == forLanding || use == inMaking) && !slices.Contains(named, s) {
			ifUnlocked(s.file(".lock"), func() { p.discard(s) })
		}
	}
}

func ifUnlocked(path string, do func()) {
	turn := flock.New(path)
	defer turn.Close()
	if isLocked, _ := turn.TryLock(); isLocked { // A lock that cannot be tried is left alone.
		do()
	}
}
