package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
)

// slotPrefix starts the name of each slot, which ends in a number.
const slotPrefix = "tree-"

// slot is the path of a tree. A tree keeps it from one task to the next, since what set-up makes may have it written in, as a virtualenv does.
type slot string

// use is what a slot's tree is for at present.
type use string

const (
	// inMaking is a tree that git has not finished checking out.
	inMaking   use = "making"
	forTask    use = "task"
	forLanding use = "landing"
	asSpare    use = "spare"
	asCopy     use = "copy"
	// retired is a slot with no tree, whose number is not given out again for a time.
	retired use = "retired"
)

// note is what is known of a slot.
type note struct {
	Use   use   `json:"use"`
	Ports Ports `json:"ports"`
	// Since is when it was last put to a use.
	Since time.Time `json:"since"`
	// IsReused says that it had another use before.
	IsReused bool `json:"is_reused,omitempty"`
	// Sessions are those that have claimed its present task.
	Sessions []uuid.UUID `json:"sessions,omitempty"`
	IsSetUp  bool        `json:"is_set_up,omitempty"`
	// IsLast says that it is not to be a spare: it was lost once, so a folder elsewhere may still point at it.
	IsLast bool `json:"is_last,omitempty"`
	// Commit is what a spare or a copy has checked out.
	Commit string `json:"commit,omitempty"`
	// HasLoan says that a copy has ignored files from the tree that it stood in for.
	HasLoan bool `json:"has_loan,omitempty"`
}

func isSlotName(name string) bool {
	number, hasPrefix := strings.CutPrefix(name, slotPrefix)
	_, err := strconv.Atoi(number)
	return hasPrefix && err == nil
}

// IsTree reports whether a path is in a tree that was made for a task or a landing. The tree may be gone by now.
func IsTree(path string) bool {
	return slotAround(path) != ""
}

func slotAround(path string) slot {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if isSlotName(filepath.Base(path)) && exists(filepath.Join(filepath.Dir(path), ".notes")) {
			return slot(path)
		}
	}
	return ""
}

func (s slot) top() string {
	return string(s)
}

// parked is where its tree waits as a spare.
func (s slot) parked() string {
	return filepath.Join(filepath.Dir(s.top()), ".spare", filepath.Base(s.top()))
}

// file returns the path of one of the files that are kept about it.
func (s slot) file(extension string) string {
	return filepath.Join(filepath.Dir(s.top()), ".notes", filepath.Base(s.top())+extension)
}

// note returns the zero value if there is none that can be read.
func (s slot) note() (n note) {
	readJSON(s.file(".json"), &n)
	return n
}

func (s slot) edit(change func(*note)) error {
	n := s.note()
	change(&n)
	return writeJSON(s.file(".json"), n)
}

// lock is held while its tree is set up, landed in or taken back.
func (s slot) lock(ctx context.Context) (unlock func(), err error) {
	return lockFile(ctx, s.file(".lock"))
}

// forget frees its number and its ports. Its lock stays, as someone may be waiting for it.
func (s slot) forget() {
	for _, extension := range []string{".made", ".index", ".json"} {
		_ = os.Remove(s.file(extension)) // Few have all three.
	}
}

// slotsIn returns the slots of a pool's folder that have a note.
func slotsIn(folder string) (slots []slot) {
	entries, _ := os.ReadDir(filepath.Join(folder, ".notes")) // It is absent until there is one.
	for _, entry := range entries {
		if name, isNote := strings.CutSuffix(entry.Name(), ".json"); isNote && isSlotName(name) {
			slots = append(slots, slot(filepath.Join(folder, name)))
		}
	}
	return slots
}

// poolsBeside returns a pool's folder, and those of the user's other repositories.
func poolsBeside(folder string) (folders []string) {
	entries, _ := os.ReadDir(filepath.Dir(folder)) // It is absent until there is one.
	for _, entry := range entries {
		folders = append(folders, filepath.Join(filepath.Dir(folder), entry.Name()))
	}
	return folders
}

// namedSlots returns those that a branch has down as its own, whether or not their trees and notes are still there.
func (p *Pool) namedSlots(ctx context.Context) ([]slot, error) {
	branches, err := p.branches(ctx)
	return domain.Map(branches, func(b branch) slot { return b.slot }), err
}

// newSlot takes the lowest number that is free. The pool is locked.
func (p *Pool) newSlot(named []slot) (slot, error) {
	for number := 1; ; number++ {
		s := slot(filepath.Join(p.folder, slotPrefix+strconv.Itoa(number)))
		if !slices.Contains(named, s) && !exists(s.top()) && !exists(s.file(".json")) && p.adminOf(s.top()) == "" {
			s.forget()
			return s, writeJSON(s.file(".json"), note{Use: inMaking, Ports: freePorts(s), Since: time.Now()})
		}
	}
}

// IsHandedOn reports whether the tree around a folder has gone to another task since a session began there.
func IsHandedOn(folder string, session uuid.UUID) bool {
	s := slotAround(folder)
	if s == "" {
		return false
	}
	n := s.note()
	began := time.Unix(session.Time().UnixTime())
	return n.Use != forTask || (n.IsReused && began.Before(n.Since) && !slices.Contains(n.Sessions, session))
}
