package paths

import (
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/domain"
)

// mostSteps bounds the work of one call of [Include].
const mostSteps = 1_000_000

// Include reports whether globs cover every file that others could cover, in any checkout. In doubt, they do not.
func Include(globs, others []string) bool {
	others = domain.Without(others, globs)
	if len(others) == 0 {
		return true
	}
	outer, inner := automatonOf(globs, atMost), automatonOf(others, atLeast)
	s := search{outer: outer, inner: inner, alphabet: alphabetOf(slices.Concat(globs, others)), seen: map[string]bool{}}
	return !s.mayFindUncovered()
}

// alphabetOf returns one character of each kind that some globs can tell apart. The neighbours stand for what lies around a range.
func alphabetOf(globs []string) []rune {
	alphabet := []rune{'/', '.', '0'}
	for _, glob := range globs {
		for _, r := range glob {
			alphabet = append(alphabet, r-1, r, r+1)
		}
	}
	return domain.Distinct(alphabet)
}

// search looks for a path that inner accepts and outer does not, by reading every path with both at once.
type search struct {
	outer, inner *automaton
	alphabet     []rune
	queue        []position
	seen         map[string]bool
	steps        int
}

// position is where some start of a path leads.
type position struct {
	inner int
	outer []int
	// isInName says that the start does not end in a slash, and so is a path itself.
	isInName bool
}

func (s *search) mayFindUncovered() bool {
	s.add(s.inner.closure(start), s.outer.closure(start), false)
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		at := s.queue[0]
		if s.steps > mostSteps || (at.isInName && s.inner.accepts(at.inner) && !s.outer.accepts(at.outer...)) {
			return true
		}
		for _, r := range s.alphabet {
			s.steps++
			if inner := s.inner.after(r, at.inner); len(inner) > 0 && (r != '/' || at.isInName) {
				s.add(inner, s.outer.after(r, at.outer...), r != '/')
				s.steps += len(at.outer)
			}
		}
	}
	return false
}

func (s *search) add(inner, outer []int, isInName bool) {
	for _, state := range inner {
		s.steps += len(outer)
		if key := fmt.Sprint(state, outer, isInName); !s.seen[key] {
			s.seen[key], s.queue = true, append(s.queue, position{state, outer, isInName})
		}
	}
}
