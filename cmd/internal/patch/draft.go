package patch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// Draft is a checkout as it would be after some edits, which are kept in memory.
//
// A file is noted as it is when it is first read. So an edit never builds on one text and replaces another.
// What the code index leaves out cannot be read, and what git ignores or is named as a secret cannot be touched at all.
type Draft struct {
	place  repo.Repo
	root   *os.Root
	listed []string

	mutex sync.Mutex
	noted map[string]Change
}

// NewDraft starts from a checkout as it is now, with an earlier patch on top.
func NewDraft(ctx context.Context, place repo.Repo, start Patch) (d *Draft, err error) {
	d = &Draft{place: place, noted: map[string]Change{}}
	for _, change := range start {
		d.noted[change.Path] = change
	}
	if d.listed, err = place.Files(ctx); err != nil {
		return nil, err
	}
	d.root, err = os.OpenRoot(place.Root())
	return d, err
}

// Close lets go of the checkout.
func (d *Draft) Close() error {
	return d.root.Close()
}

// Patch returns the edits so far.
func (d *Draft) Patch() Patch {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.patch()
}

func (d *Draft) patch() Patch {
	changes := slices.SortedFunc(maps.Values(d.noted), func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Before.equals(c.After) })
}

// Paths returns those of its files, in order.
func (d *Draft) Paths() []string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	paths := slices.Concat(d.listed, slices.Collect(maps.Keys(d.noted)))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(name string) bool {
		change, isNoted := d.noted[name]
		return isNoted && change.After == nil
	})
}

// Read returns a file's text, with plain line ends and no byte-order mark.
func (d *Draft) Read(name string) (string, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	change, err := d.textFile(name)
	if err != nil {
		return "", err
	}
	d.noted[change.Path] = change
	return plain(change.After.Content), nil
}

// Peek is [Draft.Read] for a search, which notes nothing. It gives "" for a file that cannot be read.
func (d *Draft) Peek(name string) string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if change, err := d.textFile(name); err == nil {
		return plain(change.After.Content)
	}
	return ""
}

// find returns a path's change so far.
func (d *Draft) find(typed string) (Change, error) {
	name := path.Clean(typed)
	if change, isNoted := d.noted[name]; isNoted {
		return change, nil
	}
	change, err := inspect(d.root, name)
	if _, isListed := slices.BinarySearch(d.listed, name); err == nil && change.Before != nil && !isListed {
		err = fmt.Errorf("%s is ignored by git, or is newer than this step", name)
	}
	if err == nil && index.SkipOf(name, change.Before.text()) == index.SecretFile {
		err = fmt.Errorf("%s is left out as secret", name)
	}
	return change, err
}

func (d *Draft) file(typed string) (Change, error) {
	change, err := d.find(typed)
	if err == nil && change.After == nil {
		err = fmt.Errorf("there is no file %s", change.Path)
	}
	return change, err
}

func (d *Draft) textFile(typed string) (Change, error) {
	change, err := d.file(typed)
	if err != nil {
		return change, err
	}
	// A file keeps what it is through a rename.
	if skip := cmp.Or(index.SkipOf(change.From, ""), index.SkipOf(change.Path, change.After.text())); skip != 0 {
		return change, fmt.Errorf("%s is left out as %s", change.Path, skip)
	}
	return change, nil
}

func (f *File) text() string {
	if f == nil {
		return ""
	}
	return string(f.Content)
}

func plain(content []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(content), byteOrderMark), "\r\n", "\n")
}
