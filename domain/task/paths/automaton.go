package paths

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// bias is the side on which an automaton errs where it cannot follow [Cover] exactly.
type bias bool

const (
	atLeast bias = true
	atMost  bias = false
)

// Every automaton has these states. From covered, each path is accepted.
const (
	start = iota
	covered
)

// mostStates bounds an automaton, since each pair of braces multiplies its size.
const mostStates = 50_000

// automaton accepts the paths that some globs cover. It is nondeterministic.
type automaton struct {
	states []state
	bias   bias
}

type state struct {
	edges []edge
	// skips are reached without reading anything.
	skips    []int
	isAccept bool
}

type edge struct {
	reads func(rune) bool
	to    int
}

func isAny(rune) bool              { return true }
func isSlash(r rune) bool          { return r == '/' }
func isNotSlash(r rune) bool       { return r != '/' }
func is(want rune) func(rune) bool { return func(r rune) bool { return r == want } }

var (
	class = regexp.MustCompile(`^\[[!^]?\]?(?:\\.|[^\]\\])*\]`)
	// oddStars are those that doublestar reads otherwise than it would once the braces beside them were expanded.
	oddStars = regexp.MustCompile(`\*\*[*{]|\*\{(?:[^}]*,)?[*,{}]`)
)

func automatonOf(globs []string, b bias) *automaton {
	a := &automaton{bias: b, states: []state{start: {}, covered: {edges: []edge{{isAny, covered}}, isAccept: true}}}
	for _, glob := range globs {
		glob = path.Clean(glob)
		// A name with brackets, such as app/[id]/page.tsx, may be a file's own. No one has files with stars or braces in theirs.
		if b == atMost || !strings.ContainsAny(glob, "*?{") {
			a.addName(glob)
		}
		isFollowed := !oddStars.MatchString(glob) && doublestar.ValidatePattern(glob) && a.addPattern(start, glob, true)
		if glob == "." || (!isFollowed && b == atLeast) {
			a.skip(start, covered)
		}
	}
	return a
}

func (a *automaton) addName(name string) {
	at := start
	for _, r := range name {
		at = a.read(at, is(r))
	}
	a.accept(at)
}

// addPattern adds what is left of a pattern after a state, and reports whether all of it fitted.
func (a *automaton) addPattern(at int, rest string, startsName bool) bool {
	for rest != "" && len(a.states) < mostStates {
		first, size := utf8.DecodeRuneInString(rest)
		switch {
		case rest == "/**" && (a.bias == atLeast || !a.isAfterStar(at)):
			size = len(rest) // Doublestar matches a folder's own name with it.
		case startsName && strings.HasPrefix(rest, "**/"):
			at, size = a.readFolders(at), len("**/")
		case first == '*':
			at = a.repeat(at, isNotSlash)
		case first == '?':
			at = a.read(at, isNotSlash)
		case first == '[' && class.MatchString(rest):
			set := class.FindString(rest)
			size = len(set)
			at = a.read(at, func(r rune) bool {
				return (r != '/' || a.bias == atLeast) && doublestar.MatchUnvalidated(set, string(r))
			})
		case first == '[':
			return false
		case first == '{':
			choices, after := splitBraces(rest)
			return len(choices) > 0 && !slices.ContainsFunc(choices, func(choice string) bool { return !a.addPattern(at, choice+after, startsName) })
		case first == '\\':
			first, size = utf8.DecodeRuneInString(rest[1:])
			at, size = a.read(at, is(first)), size+1
		default:
			at = a.read(at, is(first))
		}
		startsName, rest = rest[size-1] == '/', rest[size:]
	}
	if rest == "" {
		a.accept(at)
	}
	return rest == ""
}

// splitBraces returns the choices in the braces that a pattern starts with, and what follows them.
func splitBraces(pattern string) (choices []string, after string) {
	depth, from := 0, 1
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
		case c == '}' && depth == 1:
			return append(choices, pattern[from:i]), pattern[i+1:]
		case c == '}':
			depth--
		case c == ',' && depth == 1:
			choices, from = append(choices, pattern[from:i]), i+1
		}
	}
	return nil, ""
}

func (a *automaton) newState() int {
	a.states = append(a.states, state{})
	return len(a.states) - 1
}

func (a *automaton) link(from int, reads func(rune) bool, to int) {
	a.states[from].edges = append(a.states[from].edges, edge{reads, to})
}

func (a *automaton) skip(from, to int) {
	a.states[from].skips = append(a.states[from].skips, to)
}

func (a *automaton) read(from int, reads func(rune) bool) int {
	to := a.newState()
	a.link(from, reads, to)
	return to
}

func (a *automaton) repeat(from int, reads func(rune) bool) int {
	to := a.newState()
	a.skip(from, to)
	a.link(to, reads, to)
	return to
}

func (a *automaton) isAfterStar(at int) bool {
	return slices.ContainsFunc(a.states[at].edges, func(e edge) bool { return e.to == at })
}

func (a *automaton) readFolders(from int) int {
	to := a.read(a.repeat(from, isAny), isSlash)
	a.skip(from, to)
	return to
}

// accept takes what leads to a state as a file, or as a folder with all that is in it.
func (a *automaton) accept(at int) {
	end := a.newState()
	a.skip(at, end)
	a.states[end].isAccept = true
	a.link(end, isSlash, covered)
}

func (a *automaton) accepts(states ...int) bool {
	return slices.ContainsFunc(states, func(at int) bool { return a.states[at].isAccept })
}

// after returns the states that a character leads to from some others.
func (a *automaton) after(r rune, states ...int) []int {
	var next []int
	for _, at := range states {
		for _, e := range a.states[at].edges {
			if e.reads(r) {
				next = append(next, e.to)
			}
		}
	}
	return a.closure(next...)
}

// closure returns some states with all that they skip to, sorted. Skips form no cycle.
func (a *automaton) closure(states ...int) []int {
	for i := 0; i < len(states); i++ {
		states = append(states, a.states[states[i]].skips...)
	}
	if slices.Contains(states, covered) {
		return []int{covered}
	}
	slices.Sort(states)
	return slices.Compact(states)
}
