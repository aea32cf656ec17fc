package repo

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Hunk is some lines in which two versions of a file differ. Each keeps its end.
type Hunk struct {
	// Line is how many lines of the later version come before it.
	Line           int
	Removed, Added []string
}

// UndoneIn returns the later version of a file, without this one change.
func (h Hunk) UndoneIn(text string) string {
	lines := slices.Collect(strings.Lines(text))
	return strings.Join(slices.Replace(lines, h.Line, h.Line+len(h.Added), h.Removed...), "")
}

// HunksBetween returns none unless both entries are plain files of text.
func (r Repo) HunksBetween(ctx context.Context, from, to Entry) (hunks []Hunk, err error) {
	if !strings.HasPrefix(from.Mode, "100") || !strings.HasPrefix(to.Mode, "100") {
		return nil, nil
	}
	output, err := r.Git(ctx, "diff", "--unified=0", "--inter-hunk-context=0", "--no-color", "--no-ext-diff", "--no-textconv", from.Object, to.Object)
	if len(output) > largestRead {
		return nil, err
	}
	var last *[]string
	for line := range strings.Lines(output + "\n") {
		switch {
		case strings.HasPrefix(line, "@@ "):
			hunks = append(hunks, Hunk{Line: linesBefore(strings.Fields(line)[2])})
		case len(hunks) == 0:
		case line[0] == '-':
			last = &hunks[len(hunks)-1].Removed
			*last = append(*last, line[1:])
		case line[0] == '+':
			last = &hunks[len(hunks)-1].Added
			*last = append(*last, line[1:])
		case line[0] == '\\': // The line before it has no end.
			(*last)[len(*last)-1] = strings.TrimSuffix((*last)[len(*last)-1], "\n")
		}
	}
	return hunks, err
}

// linesBefore reads a range such as +12,3. One with no lines names the line before it.
func linesBefore(span string) int {
	first, count, _ := strings.Cut(span[1:], ",")
	number, _ := strconv.Atoi(first) // Git has written it.
	if count == "0" {
		return number
	}
	return number - 1
}
