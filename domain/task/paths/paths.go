// Package paths says which files a task's globs cover, and whether two tasks' globs could cover the same file.
//
// A glob covers the files that it matches, and everything in a folder that it matches.
package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	anyDepth  = "**"
	wildcards = `*?[]{}\`
	// deepest bounds the work of comparing two globs. Whatever lies deeper is taken to overlap.
	deepest = 64
)

// Cover reports whether one of the globs covers a file, given from the checkout's root.
func Cover(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = path.Clean(glob)
		// A name such as app/[id]/page.tsx is far more often a file's own than a pattern.
		if glob == "." || file == glob || strings.HasPrefix(file, glob+"/") {
			return true
		}
		return strings.ContainsAny(glob, wildcards) && (doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file))
	})
}

// Outside returns the files that no glob covers. With no globs, no file is out of bounds.
func Outside(globs, files []string) []string {
	return slices.DeleteFunc(append([]string{}, files...), func(file string) bool { return len(globs) == 0 || Cover(globs, file) })
}

// Overlap returns the first of own that could cover a file which one of others covers too. In doubt, they overlap.
func Overlap(own, others []string) (glob string, found bool) {
	for _, glob := range own {
		for _, other := range others {
			if Cover([]string{glob}, path.Clean(other)) || Cover([]string{other}, path.Clean(glob)) || meet(segmentsOf(glob), segmentsOf(other)) {
				return glob, true
			}
		}
	}
	return "", false
}

func segmentsOf(glob string) []string {
	segments := strings.Split(path.Clean(glob), "/")
	for i, segment := range segments {
		if i == deepest || strings.Count(segment, "{") > strings.Count(segment, "}") {
			return append(segments[:i], anyDepth)
		}
	}
	if name := segments[len(segments)-1]; strings.HasSuffix(glob, "/") || !strings.Contains(name[1:], ".") {
		return append(segments, anyDepth) // It may well be a folder.
	}
	return segments
}

// meet reports whether some path matches both lists of segments.
func meet(a, b []string) bool {
	// rest[i][j] holds the answer for a[i:] and b[j:].
	rest := make([][]bool, len(a)+1)
	for i := len(a); i >= 0; i-- {
		rest[i] = make([]bool, len(b)+1)
		for j := len(b); j >= 0; j-- {
			hasA, hasB := i < len(a), j < len(b)
			switch {
			case hasA && a[i] == anyDepth, hasB && b[j] == anyDepth:
				rest[i][j] = (hasA && rest[i+1][j]) || (hasB && rest[i][j+1])
			case hasA && hasB:
				rest[i][j] = rest[i+1][j+1] && segmentsMeet(a[i], b[j])
			default:
				rest[i][j] = !hasA && !hasB
			}
		}
	}
	return rest[0][0]
}

func segmentsMeet(a, b string) bool {
	firstA, firstB := strings.IndexAny(a, wildcards), strings.IndexAny(b, wildcards)
	switch {
	case firstA < 0:
		return doublestar.MatchUnvalidated(b, a)
	case firstB < 0:
		return doublestar.MatchUnvalidated(a, b)
	}
	startA, startB := a[:firstA], b[:firstB]
	endA, endB := a[strings.LastIndexAny(a, wildcards)+1:], b[strings.LastIndexAny(b, wildcards)+1:]
	return (strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA)) && (strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}
