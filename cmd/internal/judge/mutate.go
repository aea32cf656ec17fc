package judge

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/split"
)

// Mutations is what undoing the work, one hunk at a time, has found.
type Mutations struct {
	// Hunks counts those of the work, and Tried those for which there was time.
	Hunks int `json:"hunks"`
	Tried int `json:"tried"`
	// Unnoticed are those without which every check still passes.
	Unnoticed []Hunk `json:"unnoticed" nullable:"false"`
}

// Hunk is one place in which the work changes a file.
type Hunk struct {
	// Path is from the top of the repository. Line is where it starts in the result, or 0 for a whole file.
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	// Text is its first line, with + or - in front.
	Text string `json:"text,omitempty"`

	edit repo.Hunk
}

// Mutate undoes each hunk of the work in turn, and runs the checks, until its time is up. Prose is left out, since no check is expected to read it.
// It has nothing to try unless the checks have passed in a clean copy.
func (v Verdict) Mutate(ctx context.Context, limit time.Duration) (Mutations, error) {
	j, found := v.judgement, Mutations{Unnoticed: []Hunk{}}
	if len(j.cases) == 0 || slices.ContainsFunc(j.cases, (*checkCase).failsInCopy) {
		return found, nil
	}
	hunks, err := j.hunks(ctx)
	if err != nil {
		return found, err
	}
	found.Hunks = len(hunks)
	limited, stop := context.WithTimeout(ctx, limit)
	defer stop()
	for _, hunk := range hunks {
		isNoticed, err := j.notices(limited, hunk)
		if errors.Is(limited.Err(), context.DeadlineExceeded) && ctx.Err() == nil {
			break
		}
		if err != nil {
			return found, err
		}
		if found.Tried++; !isNoticed {
			text, err := secrets.Redact(hunk.Text, os.Environ())
			if err != nil {
				return found, err
			}
			hunk.Text = shortened(text)
			found.Unnoticed = append(found.Unnoticed, hunk)
		}
	}
	return found, j.reinstall(ctx)
}

// hunks returns those of the files that are work to every check, less the tests inside them.
func (j *judgement) hunks(ctx context.Context) (hunks []Hunk, err error) {
	from, to := j.cases[0].split.WithoutWork, j.change.Result
	for _, file := range to.ChangedFrom(from) {
		isTest := slices.ContainsFunc(j.cases, func(c *checkCase) bool {
			return c.split.Tests[file] != split.Work && c.split.Tests[file] != split.Mixed
		})
		if isTest || slices.Contains([]string{".md", ".rst", ".adoc"}, path.Ext(file)) || strings.Contains("/"+file, "/.sinaris/") {
			continue
		}
		edits, err := j.Repo.HunksBetween(ctx, from.Entries[file], to.Entries[file])
		if err != nil {
			return nil, err
		}
		text, err := to.Text(ctx, file)
		if err != nil {
			return nil, err
		}
		if len(edits) == 0 || text == "" {
			hunks = append(hunks, Hunk{Path: file})
			continue
		}
		for _, edit := range edits {
			if first := firstLineOf(edit); first != "" {
				hunks = append(hunks, Hunk{Path: file, Line: edit.Line + 1, Text: first, edit: edit})
			}
		}
	}
	return hunks, nil
}

// firstLineOf returns "" for a hunk that has only empty lines and comments.
func firstLineOf(edit repo.Hunk) string {
	isCode := func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && line != "#" && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "# ")
	}
	if first := slices.IndexFunc(edit.Added, isCode); first >= 0 {
		return "+ " + strings.TrimSpace(edit.Added[first])
	}
	if first := slices.IndexFunc(edit.Removed, isCode); first >= 0 {
		return "- " + strings.TrimSpace(edit.Removed[first])
	}
	return ""
}

func (j *judgement) notices(ctx context.Context, hunk Hunk) (bool, error) {
	result := j.change.Result
	entry := j.cases[0].split.WithoutWork.Entries[hunk.Path]
	if hunk.Line > 0 {
		text, err := result.Text(ctx, hunk.Path)
		if err != nil {
			return false, err
		}
		if entry, err = j.Repo.Store(ctx, hunk.edit.UndoneIn(text), result.Entries[hunk.Path]); err != nil {
			return false, err
		}
	}
	tree, err := result.With(ctx, map[string]repo.Entry{hunk.Path: entry})
	if err != nil {
		return false, err
	}
	for _, c := range j.cases {
		if undone, err := c.try(ctx, Undone, tree, c.check); err != nil || !undone.HasPassed() {
			return true, err
		}
	}
	return false, nil
}
