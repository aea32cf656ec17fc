package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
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
	// Large holds the size and time of each uncommitted file that Tree leaves out for its size.
	Large map[string]string `json:"large,omitempty"`
}

// State notes the content as it is now, with those of the untracked files that wanted selects.
func (r Repo) State(ctx context.Context, wanted func(file string) bool) (State, Head, error) {
	s, err := r.status(ctx)
	state := State{Commit: s.Commit, Large: map[string]string{}}
	var dirty []dirtyFile
	for _, f := range s.dirty {
		name := strings.TrimPrefix(f.path, r.prefix)
		if isTracked := f.mode != ""; !isTracked && !wanted(name) {
			continue
		}
		if info, err := os.Lstat(filepath.Join(r.top, f.path)); err == nil && info.Size() > largestNotedFile {
			state.Large[name] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		} else {
			dirty = append(dirty, f)
		}
	}
	if err != nil || len(dirty) == 0 {
		return state, s.Head, err
	}
	state.Tree, err = withIndex(func(index string) (string, error) {
		if err := copyFile(r.indexFile(), index, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if err := r.updateIndex(ctx, index, dirty[:min(len(dirty), mostNotedFiles)]); err != nil {
			return "", err
		}
		return r.Run(ctx, Call{Args: []string{"write-tree"}, index: index})
	})
	return state, s.Head, err
}

// StateAt returns the last commit that was made before a moment.
func (r Repo) StateAt(ctx context.Context, moment time.Time) (State, error) {
	commit, err := r.Git(ctx, "rev-list", "-1", "--ignore-missing", "--before=@"+strconv.FormatInt(moment.Unix(), 10), "HEAD")
	return State{Commit: commit}, err
}

// treeOf returns the best that git still has of a state.
func (r Repo) treeOf(ctx context.Context, state State) (string, error) {
	for _, name := range []string{state.Tree, state.Commit} {
		if name == "" {
			continue
		}
		if tree, err := r.Git(ctx, "rev-parse", "--verify", "--end-of-options", name+"^{tree}"); err == nil {
			return tree, nil
		}
	}
	return r.Git(ctx, "mktree") // With no input, the empty one.
}

// ChangeSince returns how the files that wanted selects differ from an earlier state, committed or not.
// The diff is cut at twice the Hub's limit, which leaves room to take secrets out before the last cut.
func (r Repo) ChangeSince(ctx context.Context, base State, wanted func(file string) bool) (change task.ChangeReport, err error) {
	now, head, err := r.State(ctx, wanted)
	if err != nil {
		return change, err
	}
	change.Branch = head.Branch
	from, err := r.treeOf(ctx, base)
	if err != nil {
		return change, err
	}
	to, err := r.treeOf(ctx, now)
	if err != nil {
		return change, err
	}
	compare := []string{"diff-tree", "-r", "--no-renames", "--relative=" + r.prefix, from, to}
	names, err := r.Git(ctx, append(slices.Clip(compare), "--name-only", "-z")...)
	large := slices.DeleteFunc(slices.Sorted(maps.Keys(now.Large)), func(file string) bool { return now.Large[file] == base.Large[file] || !wanted(file) })
	files := slices.DeleteFunc(slices.Concat(Records(names), large), func(file string) bool { return !wanted(file) })
	if err != nil || len(files) == 0 {
		return change, err
	}
	listed := files[:min(len(files), domain.MaxChangedFiles)]
	change.Files, change.MoreFiles = domain.Map(listed, domain.Storable), len(files)-len(listed)

	pathspec := append([]string{"--"}, domain.Map(listed, func(file string) string { return r.prefix + file })...)
	if head.Commit != "" {
		since := []string{"rev-list", "-1", "--ignore-missing", head.Commit, "--not", cmp.Or(base.Commit, strings.Repeat("0", len(head.Commit)))}
		if change.Commit, err = r.Git(ctx, append(since, pathspec...)...); err != nil {
			return change, err
		}
	}
	change.Diff, err = r.firstBytes(ctx, 2*domain.MaxDiffBytes, slices.Concat(compare, []string{"--patch"}, pathspec))
	change.Truncated = change.MoreFiles+len(large) > 0 || len(change.Diff) > domain.MaxDiffBytes
	return change, err
}
