package specialist

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
)

const (
	mostReadLines = 400
	mostMatches   = 60
	mostEntries   = 300
	mostCommits   = 200
	matchBytes    = 240
)

type readInput struct {
	Path        string
	Line, Lines int
}

type grepInput struct{ Pattern, Path string }

type historyInput struct{ Since, Path string }

func (d View) readingTools() []Tool {
	return []Tool{
		tool("search", `{"query"}: the files, decisions and memories that best match some words, before any patch`,
			func(ctx context.Context, in struct{ Query string }) (string, error) { return d.Search(ctx, in.Query) }),
		tool("grep", `{"pattern", "path"?}: the lines that match a regular expression, in a folder or everywhere`, d.grep),
		tool("read", `{"path", "line"?: 1, "lines"?: 400}: part of a file, with line numbers`, d.read),
		tool("list", `{"path"?}: what is in a folder`, d.list),
		tool("log", `{"since"?, "path"?}: the latest commits, or those after a tag or commit`, d.log),
		tool("changes", `{"since"?, "path"?}: a diff of the patch so far; with none, of what is not committed; or of all since a tag or commit`, d.changes),
	}
}

// within returns the test for being a path, or being under it.
func within(typed string) func(file string) bool {
	folder := path.Clean("/" + typed)[1:]
	return func(file string) bool { return folder == "" || strings.HasPrefix(file+"/", folder+"/") }
}

func linesOf(text string) []string {
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func (d View) read(_ context.Context, in readInput) (string, error) {
	text, err := d.Draft.Read(in.Path)
	if err != nil || text == "" {
		return "", err
	}
	lines := linesOf(text)
	start := min(max(in.Line, 1)-1, len(lines))
	end := min(start+min(cmp.Or(max(in.Lines, 0), mostReadLines), mostReadLines), len(lines))
	kept, err := secrets.RedactLines(lines, start, end, os.Environ())
	var shown strings.Builder
	fmt.Fprintf(&shown, "%s has %s.\n", in.Path, domain.Counted(len(lines), "line"))
	for i, line := range kept {
		fmt.Fprintf(&shown, "%d\t%s\n", start+i+1, line)
	}
	return shown.String(), err
}

func (d View) grep(ctx context.Context, in grepInput) (string, error) {
	pattern, err := regexp.Compile(in.Pattern)
	if err != nil {
		return "", err
	}
	var matches []string
	for _, file := range d.Draft.Paths() {
		if !within(in.Path)(file) || ctx.Err() != nil {
			continue
		}
		lines := linesOf(d.Draft.Peek(file))
		for i, line := range lines {
			if line == "" || !pattern.MatchString(line) {
				continue
			}
			// It must match what is shown too, or a secret could be guessed a letter at a time.
			kept, err := secrets.RedactLines(lines, i, i+1, os.Environ())
			if err == nil && pattern.MatchString(kept[0]) {
				matches = append(matches, fmt.Sprintf("%s:%d: %s", file, i+1, domain.Head(strings.TrimSpace(kept[0]), matchBytes)))
			}
			if len(matches) > mostMatches {
				return bounded(matches, mostMatches), nil
			}
		}
	}
	return bounded(matches, mostMatches), ctx.Err()
}

func (d View) list(_ context.Context, in struct{ Path string }) (string, error) {
	folder := strings.TrimPrefix(path.Clean("/"+in.Path)+"/", "/")
	var entries []string
	for _, file := range d.Draft.Paths() {
		if rest, isInside := strings.CutPrefix(file, strings.TrimPrefix(folder, "/")); isInside {
			entries = append(entries, strings.SplitAfter(rest, "/")[0])
		}
	}
	return bounded(slices.Compact(entries), mostEntries), nil
}

func bounded(lines []string, most int) string {
	if len(lines) > most {
		lines = append(lines[:most], "[there are more]")
	}
	return strings.Join(lines, "\n")
}

func (d View) log(ctx context.Context, in historyInput) (_ string, err error) {
	if in.Since != "" {
		if in.Since, err = d.Place.Resolve(ctx, in.Since); err != nil {
			return "", err
		}
	}
	return d.Place.Log(ctx, in.Since, path.Clean("/" + in.Path)[1:], mostCommits)
}

func (d View) changes(ctx context.Context, in historyInput) (_ string, err error) {
	if p := d.Draft.Patch(); len(p) > 0 && in.Since == "" {
		p = slices.DeleteFunc(p, func(c patch.Change) bool { return !within(in.Path)(c.Path) })
		return p.Diff(), nil
	}
	base := repo.State{Commit: d.Place.Tip(ctx)}
	if in.Since != "" {
		if base.Commit, err = d.Place.Resolve(ctx, in.Since); err != nil {
			return "", err
		}
	}
	change, err := d.Place.ChangeSince(ctx, base, func(file string) bool {
		_, isGone := os.Lstat(path.Join(d.Place.Root(), file))
		return !repo.IsOutside(file) && within(in.Path)(file) && (d.Draft.Peek(file) != "" || (isGone != nil && index.SkipOf(file, "") == 0))
	})
	diff := strings.Join(domain.Map(change.Files, func(file repo.ChangedFile) string { return file.Diff }), "")
	if len(diff) > mostToolBytes {
		names := domain.Map(change.Files, func(file repo.ChangedFile) string { return file.Name })
		return "These files have changed; ask for each by its path:\n" + bounded(names, mostEntries) + "\n\n" + diff, err
	}
	return diff, err
}
