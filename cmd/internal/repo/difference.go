package repo

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain"
)

// Once mostDiffBytes of a change are in memory, only smallDiffBytes of each further file's diff are kept.
const (
	mostDiffBytes  = 16 * domain.MaxDiffBytes
	smallDiffBytes = 8 << 10
)

// Change is how a working tree differs from an earlier state. No attribute, setting or replaced object hides any of it.
type Change struct {
	Head
	// ID is a digest of what each file was and has become, wanted or not. A commit leaves it as it is.
	ID    string
	Files []ChangedFile
}

// ChangedFile is one that was added, deleted or edited, or whose mode has changed. A renamed one is two.
type ChangedFile struct {
	// Name is from the checkout's root, and starts with ../ if the file is outside that.
	Name string
	// Diff is whole lines of a unified diff. Only the first [domain.MaxChangedFiles] files have one.
	Diff string
	// IsCut says that Diff is not all of it.
	IsCut bool
}

// ChangeSince returns how the files that wanted selects differ from an earlier state, committed or not.
func (r Repo) ChangeSince(ctx context.Context, base State, wanted func(file string) bool) (Change, error) {
	now, head, err := r.State(ctx, wanted)
	if err != nil {
		return Change{}, err
	}
	change, err := r.ChangeBetween(ctx, base, now, wanted)
	change.Head = head
	return change, err
}

// ChangeBetween is [Repo.ChangeSince] up to a state, which must be the present one if it leaves files out.
func (r Repo) ChangeBetween(ctx context.Context, base, end State, wanted func(file string) bool) (Change, error) {
	c := comparison{repo: r}
	var err error
	if c.from, err = r.TreeOf(ctx, base); err != nil {
		return Change{}, err
	}
	if c.to, err = r.TreeOf(ctx, end); err != nil {
		return Change{}, err
	}
	names, id, err := c.list(ctx)
	if err != nil {
		return Change{}, err
	}
	change := Change{ID: id}
	if len(end.Large) > 0 {
		if change.ID, err = c.idWith(ctx, end.Large); err != nil {
			return Change{}, err
		}
	}

	unnoted := domain.SetOf(unnotedChanges(base, end))
	all := domain.Distinct(slices.Concat(names, slices.Collect(maps.Keys(unnoted))))
	slices.SortFunc(all, func(a, b string) int { return strings.Compare(sortKey(a), sortKey(b)) })
	all = slices.DeleteFunc(all, func(name string) bool { return !wanted(name) })
	diffs, err := c.diffs(ctx, names, domain.SetOf(all[:min(len(all), domain.MaxChangedFiles)]))
	change.Files = domain.Map(all, func(name string) ChangedFile {
		file := diffs[name]
		return ChangedFile{Name: name, Diff: file.Diff, IsCut: file.IsCut || file.Diff == "" || end.Large[name] != ""}
	})
	return change, err
}

// sortKey puts the checkout's own files first.
func sortKey(name string) string {
	if IsOutside(name) {
		return "\xff" + name
	}
	return name
}

// unnotedChanges returns the files that a state has left out, and whose size or time is not the same in the other.
func unnotedChanges(a, b State) []string {
	names := slices.Concat(slices.Collect(maps.Keys(a.Large)), slices.Collect(maps.Keys(b.Large)))
	return slices.DeleteFunc(names, func(name string) bool { return a.Large[name] == b.Large[name] })
}

// LastCommitOf returns the last commit since an earlier state that has changed one of some files, or "".
func (r Repo) LastCommitOf(ctx context.Context, base State, tip string, files []string) (string, error) {
	if tip == "" || len(files) == 0 {
		return "", nil
	}
	since := []string{"rev-list", "-1", "--ignore-missing", tip, "--not", cmp.Or(base.Commit, strings.Repeat("0", len(tip))), "--"}
	return r.Git(ctx, append(since, domain.Map(files[:min(len(files), domain.MaxChangedFiles)], r.fromTop)...)...)
}

// comparison is of two trees.
type comparison struct {
	repo     Repo
	from, to string
}

func (c comparison) call(options ...string) Call {
	args := slices.Concat([]string{"diff-tree", "-r", "--no-renames", "--ignore-submodules=none"}, options, []string{c.from, c.to, "--"})
	return Call{Options: []string{"--no-replace-objects"}, Args: args}
}

// list returns the files that differ, in the order of git's diff, and a digest of their modes and objects.
func (c comparison) list(ctx context.Context) (names []string, id string, err error) {
	raw, err := c.repo.Run(ctx, c.call("--raw", "--no-abbrev", "-z"))
	if err != nil {
		return nil, "", err
	}
	for pair := range slices.Chunk(Records(raw), 2) {
		names = append(names, c.repo.fromRoot(pair[1]))
	}
	digest := sha256.Sum256([]byte(raw))
	return names, hex.EncodeToString(digest[:]), nil
}

// idWith returns the digest with some more files of the working tree taken in, which are read and not stored.
func (c comparison) idWith(ctx context.Context, files map[string]string) (string, error) {
	r := c.repo
	var dirty []dirtyFile
	for name := range files {
		dirty = append(dirty, dirtyFile{path: r.fromTop(name)})
	}
	return withIndex(func(index string) (_ string, err error) {
		if _, err := r.Run(ctx, Call{Args: []string{"read-tree", c.to}, index: index}); err != nil {
			return "", err
		}
		if err := r.updateIndex(ctx, index, dirty, "--info-only"); err != nil {
			return "", err
		}
		if c.to, err = r.Run(ctx, Call{Args: []string{"write-tree", "--missing-ok"}, index: index}); err != nil {
			return "", err
		}
		_, id, err := c.list(ctx)
		return id, err
	})
}

// diffs returns those of the wanted files. Git names files from one folder, so those outside the checkout take a run of their own.
func (c comparison) diffs(ctx context.Context, names []string, wanted map[string]bool) (map[string]ChangedFile, error) {
	reader := diffReader{files: map[string]ChangedFile{}}
	inside := slices.DeleteFunc(slices.Clone(names), IsOutside)
	if err := c.read(ctx, &reader, inside, func(name string) bool { return wanted[name] }, "--relative="+c.repo.prefix); err != nil {
		return nil, err
	}
	up := strings.Repeat("../", strings.Count(c.repo.prefix, "/"))
	err := c.read(ctx, &reader, names, func(name string) bool { return wanted[name] && IsOutside(name) }, "--src-prefix=a/"+up, "--dst-prefix=b/"+up)
	return reader.files, err
}

// read has git print the diffs of names, as text whatever their attributes say, and stops it after the last that is wanted.
func (c comparison) read(ctx context.Context, reader *diffReader, names []string, wanted func(string) bool, options ...string) error {
	for len(names) > 0 && !wanted(names[len(names)-1]) {
		names = names[:len(names)-1]
	}
	if len(names) == 0 {
		return nil
	}
	call := c.call(append(options, "--patch", "--text", "--no-textconv", "--no-ext-diff", "--submodule=short")...)
	return process.Stream(ctx, c.repo.command(call), func(output io.Reader) error {
		return reader.read(bufio.NewReaderSize(output, domain.MaxDiffBytes), names, wanted)
	})
}

// diffReader splits what git prints by file.
type diffReader struct {
	files map[string]ChangedFile
	held  int
}

func (d *diffReader) read(output *bufio.Reader, names []string, wanted func(string) bool) error {
	for _, name := range names {
		limit := domain.MaxDiffBytes
		if d.held > mostDiffBytes {
			limit = smallDiffBytes
		}
		diff, isCut, err := readOneDiff(output, limit)
		if err != nil {
			return err
		}
		if wanted(name) {
			d.files[name], d.held = ChangedFile{Diff: diff, IsCut: isCut}, d.held+len(diff)
		}
	}
	// Reading to the end, if this is it, lets a failure of git be seen.
	if _, err := output.Peek(1); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// readOneDiff reads up to the next file's header, and returns the whole lines that fit in limit.
func readOneDiff(output *bufio.Reader, limit int) (diff string, isCut bool, err error) {
	var kept bytes.Buffer
	var header []byte
	for {
		// A file that becomes a link, or the reverse, has two diffs under the same header.
		if header != nil && isNext(output, []byte("diff --git ")) && !isNext(output, header) {
			return kept.String(), isCut, nil
		}
		line, err := output.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			isCut = true
			line, err = output.ReadSlice('\n')
		}
		if header == nil {
			header = bytes.Clone(line)
		}
		if isCut = isCut || kept.Len()+len(line) > limit; !isCut {
			kept.Write(line)
		}
		if errors.Is(err, io.EOF) {
			return kept.String(), isCut, nil
		}
		if err != nil {
			return "", false, err
		}
	}
}

func isNext(output *bufio.Reader, text []byte) bool {
	next, _ := output.Peek(len(text)) // It is short at the end, and the next read reports any failure.
	return bytes.Equal(next, text)
}
