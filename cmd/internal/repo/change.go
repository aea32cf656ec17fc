package repo

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Noting a state stores its uncommitted files in git's object folder, so these bound what it takes in.
const (
	largestNotedFile = 4 << 20
	mostNotedFiles   = 5_000
)

// State is a checkout's content at one moment, in a form that git can compare.
type State struct {
	Commit string `json:"commit"`
	// Tree is set if there was uncommitted work. Nothing refers to it, so git prunes it in time.
	Tree string `json:"tree,omitempty"`
	// Large holds the size and time of each uncommitted file that Tree leaves out, for its size or because there are too many.
	Large map[string]string `json:"large,omitempty"`
}

// State notes the content as it is now, with those of the untracked files that wanted selects.
// It takes in the whole working tree, so a name may be one that [IsOutside] the checkout.
func (r Repo) State(ctx context.Context, wanted func(file string) bool) (State, Head, error) {
	s, err := r.At(r.top, "").status(ctx)
	state := State{Commit: s.Commit, Large: map[string]string{}}
	var dirty []dirtyFile
	for _, f := range s.dirty {
		name := r.fromRoot(f.path)
		if isTracked := f.mode != ""; !isTracked && !wanted(name) {
			continue
		}
		if info, err := os.Lstat(filepath.Join(r.top, f.path)); err == nil && !info.IsDir() && (info.Size() > largestNotedFile || len(dirty) >= mostNotedFiles) {
			state.Large[name] = largeStamp(info)
		} else {
			dirty = append(dirty, f)
		}
	}
	if err != nil || len(dirty) == 0 {
		return state, s.Head, err
	}
	state.Tree, err = r.storeTree(ctx, dirty)
	return state, s.Head, err
}

// StateAt returns the last commit that was made before a moment.
func (r Repo) StateAt(ctx context.Context, moment time.Time) (State, error) {
	commit, err := r.Git(ctx, "rev-list", "-1", "--ignore-missing", "--before=@"+strconv.FormatInt(moment.Unix(), 10), "HEAD")
	return State{Commit: commit}, err
}

// TreeOf returns the best that git still has of a state.
func (r Repo) TreeOf(ctx context.Context, state State) (string, error) {
	for _, name := range []string{state.Tree, state.Commit} {
		if name == "" {
			continue
		}
		args := []string{"rev-parse", "--verify", "--end-of-options", name + "^{tree}"}
		if tree, err := r.Run(ctx, Call{Options: []string{"--no-replace-objects"}, Args: args}); err == nil {
			return tree, nil
		}
	}
	return r.Git(ctx, "mktree") // With no input, the empty one.
}

// Everything selects every file.
func Everything(string) bool {
	return true
}

// IsOutside reports whether a name is that of a file outside the checkout's folder.
func IsOutside(name string) bool {
	return strings.HasPrefix(name, "../")
}

// fromRoot names a file of the working tree from the checkout's root.
func (r Repo) fromRoot(file string) string {
	if name, isInside := strings.CutPrefix(file, r.prefix); isInside {
		return name
	}
	return strings.Repeat("../", strings.Count(r.prefix, "/")) + file
}

// fromTop undoes fromRoot.
func (r Repo) fromTop(name string) string {
	return path.Join(r.prefix, name)
}
