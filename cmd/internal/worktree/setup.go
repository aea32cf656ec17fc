package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

// Setup is the project's own step in preparing a tree. With no command, there is none.
type Setup struct {
	Command string
	// Run runs the command in a tree, and fails if the command does.
	Run func(ctx context.Context, tree Tree) error
}

// made is what preparing a tree has left in it, and from what. Paths are from the tree's top.
type made struct {
	Command string `json:"command"`
	Commit  string `json:"commit"`
	// Copied are the files of .worktreeinclude, as they were where they came from.
	Copied map[string]stamp `json:"copied"`
	// Files are all files and folders that git ignored afterwards.
	Files map[string]stamp `json:"files"`
	// Folders are the others that were there afterwards and held no tracked file.
	Folders []string `json:"folders"`
	// Read are the tracked files and the folders that the command read, in order. It is nil if the disk does not tell.
	Read []string `json:"read"`
	// IsSpoilt says that some of what was made has been changed or removed since.
	IsSpoilt bool `json:"is_spoilt"`
}

func (s slot) made() (m made) {
	readJSON(s.file(".made"), &m)
	return m
}

// IsSetUp reports whether a worktree has been through [Pool.SetUp].
func (w Worktree) IsSetUp() bool {
	return w.record.slot.note().IsSetUp
}

// SetUp prepares a task's worktree, unless that has been done: it copies what .worktreeinclude names, fills submodules and LFS files,
// and runs the command. In a tree that an earlier task had, what that left stands for as long as nothing that it depended on has changed.
func (p *Pool) SetUp(ctx context.Context, w Worktree, setup Setup) error {
	s := w.record.slot
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if w.IsSetUp() {
		return nil
	}
	if w.isNew {
		err = p.prepare(ctx, w.tree, setup)
	} else {
		err = p.prepareAgain(ctx, w.tree, setup)
	}
	if err != nil {
		return err
	}
	return s.edit(func(n *note) { n.IsSetUp = true })
}

// AskForSetUp has the next [Pool.SetUp] run again in a worktree, over what is there.
func (w Worktree) AskForSetUp() error {
	return w.record.slot.edit(func(n *note) { n.IsSetUp = false })
}

// prepareAgain is for a tree that someone may have been in. It removes nothing, and takes no file for set-up's own.
func (p *Pool) prepareAgain(ctx context.Context, t Tree, setup Setup) error {
	if err := writeJSON(t.slot.file(".made"), made{IsSpoilt: true}); err != nil {
		return err
	}
	included, err := includedFiles(ctx, t)
	if err != nil {
		return err
	}
	if err := copyIncluded(ctx, t, included); err != nil {
		return err
	}
	if err := p.fillTracked(ctx, t, false); err != nil || setup.Command == "" {
		return err
	}
	return setup.Run(ctx, t)
}

// prepare is for a tree that no one has been given.
func (p *Pool) prepare(ctx context.Context, t Tree, setup Setup) (err error) {
	last, next := t.slot.made(), made{Command: setup.Command, Commit: t.Tip(ctx)}
	if next.Copied, err = includedFiles(ctx, t); err != nil {
		return err
	}
	work := last.workFor(ctx, t, next)
	err = p.bringUpToDate(ctx, t, setup, work, last, next)
	if err != nil && work == runAgain && last.Command != "" && ctx.Err() == nil {
		// Many a set-up is written for a fresh tree, and fails on a link or a folder that it has made before.
		return p.bringUpToDate(ctx, t, setup, startAfresh, last, next)
	}
	return err
}

func (p *Pool) bringUpToDate(ctx context.Context, t Tree, setup Setup, work work, last, next made) (err error) {
	if work == startAfresh {
		if err := removeUntracked(ctx, t.whole()); err != nil {
			return err
		}
	}
	if err := copyIncluded(ctx, t, next.Copied); err != nil {
		return err
	}
	if err := p.fillTracked(ctx, t, true); err != nil || work == nothing {
		return err
	}
	if err := writeJSON(t.slot.file(".made"), made{IsSpoilt: true}); err != nil {
		return err
	}
	if setup.Command != "" {
		if next.Read, err = watchReads(ctx, t, func() error { return setup.Run(ctx, t) }); err != nil {
			return err
		}
		if work == runAgain && next.Read != nil {
			// It need not have read again what it had no cause to make again.
			next.Read = append(next.Read, last.Read...)
			slices.Sort(next.Read)
			next.Read = slices.Compact(next.Read)
		}
	}
	return p.noteMade(ctx, t, next)
}

func (p *Pool) noteMade(ctx context.Context, t Tree, m made) error {
	s, err := surveyOf(ctx, t.whole())
	if err != nil {
		return err
	}
	m.IsSpoilt = len(s.uncommitted) > 0
	if m.IsSpoilt && t.slot.note().Use == forTask {
		p.warn(fmt.Sprintf("the set-up changed %s, which git does not ignore, so that counts as the task's own work", Listed(s.uncommitted)))
	}
	if m.Files, err = stampsOf(t.Top(), s.ignored); err != nil {
		return err
	}
	if m.Folders, err = untrackedFolders(ctx, t, m.Files); err != nil {
		return err
	}
	return writeJSON(t.slot.file(".made"), m)
}

// fillTracked gives a tree what git tracks and does not check out itself. Only in a tree of our own does it move a submodule that is there.
func (p *Pool) fillTracked(ctx context.Context, t Tree, isOwn bool) error {
	if err := p.fillSubmodules(ctx, t.whole(), t.source, isOwn); err != nil {
		return err
	}
	if !exists(filepath.Join(p.common, "lfs", "objects")) || !process.IsInstalled("git-lfs") {
		return nil
	}
	// Git's filter has done this already, unless the user has it skip. Then this fills in what they have fetched.
	_, err := t.whole().Git(ctx, "lfs", "checkout")
	return err
}

// Listed names the first few of some paths.
func Listed(paths []string) string {
	const most = 5
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
