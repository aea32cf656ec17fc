package document

import (
	"slices"
	"strings"
	"unicode"
)

// isPlaceholder reports whether a line of Markdown only holds the place of an answer. "None" is an answer.
func isPlaceholder(line string) bool {
	text := strings.ToLower(plain(line, "`"))
	if !strings.ContainsFunc(text, func(r rune) bool { return isLetterOrDigit(r) || unicode.Is(unicode.So, r) }) {
		return !strings.Contains(line, "![") // An image may have no words.
	}
	for _, brackets := range []string{"<>", "[]", "{}"} {
		inside := strings.TrimRight(strings.TrimLeft(text, brackets[:1]), brackets[1:]+".")
		if text[0] == brackets[0] && strings.HasSuffix(strings.TrimRight(text, "."), brackets[1:]) && !strings.ContainsAny(inside, brackets) {
			return true
		}
	}
	if first, _, _ := strings.Cut(strings.ReplaceAll(plain(line, "`"), ".", " "), " "); first == "TBD" || first == "FIXME" || isShortTodo(first, text) {
		return true
	}
	opening := strings.TrimLeft(text, "([")
	if end := strings.IndexAny(opening, ":：(—–"); end > 0 {
		opening = opening[:end]
	}
	opening, _, _ = strings.Cut(opening, " - ")
	return strings.HasPrefix(text, "lorem ipsum") || slices.Contains([]string{
		"todo", "tbd", "tba", "tbc", "fixme", "xxx", "wip", "placeholder",
		"fillin", "fillthisin", "fillmein", "tobedone", "tobedecided", "tobedetermined", "tobedefined", "tobewritten",
	}, nameOf(opening))
}

// isShortTodo tells "TODO describe this" from a sentence about a list of things to do, by its length.
func isShortTodo(firstWord, text string) bool {
	return firstWord == "TODO" && len(strings.Fields(text)) <= 5
}

// isPlaceholderLine is [isPlaceholder] for a line that may have a label, as in "Owner: TBD".
func isPlaceholderLine(line string) bool {
	_, value, _ := cutColon(plain(line, "`"))
	return isPlaceholder(line) || (strings.ContainsFunc(value, isLetterOrDigit) && !strings.ContainsAny(value[:1], "<[{") && isPlaceholder(value))
}

// isNone reports whether a line says that there is nothing to list.
func isNone(line string) bool {
	return !strings.ContainsFunc(line, isLetterOrDigit) ||
		slices.Contains([]string{"none", "na", "nothing", "noneyet", "nonesofar"}, nameOf(withoutRemarks(line)))
}

// fill is how much a section says.
type fill int

const (
	empty fill = iota
	placeholder
	filled
)

func fillOf(statements []statement) fill {
	most := empty
	for s := range allStatements(statements) {
		switch {
		case s.kind == aside, s.kind == subheading, strings.TrimSpace(s.text) == "":
		case s.kind != code && isPlaceholderLine(s.text):
			most = placeholder
		default:
			return filled
		}
	}
	return most
}
