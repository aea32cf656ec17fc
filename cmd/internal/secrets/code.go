package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Whoever writes a diff can make code look like a secret. So in a diff a mark stands for one value, and never for the calls,
// operators or statements around it. Where a match holds those, only the pieces of it that read as no name are taken out.

// span is a part of a text that a rule or a variable takes for a secret.
type span struct {
	text       string
	start, end int
}

func (s span) value() string { return s.text[s.start:s.end] }

// before and after return the rest of the span's line, as far as it can matter.
func (s span) before() string {
	near := s.text[max(s.start-lineReach, 0):s.start]
	return near[strings.LastIndexByte(near, '\n')+1:]
}

func (s span) after() string {
	rest, _, _ := strings.Cut(s.text[s.end:min(s.end+lineReach, len(s.text))], "\n")
	return rest
}

func (s span) within(start, end int) span {
	return span{s.text, s.start + start, s.start + end}
}

const (
	lineReach = 200
	// A word that is longer, or has more letters of one case in a row, is no name.
	longestName = 48
	// shortestKeyLine is the least of a private key that is known for one without the line before it.
	shortestKeyLine = 16
)

type syntax struct {
	word, name, monotone, piece, keyPiece, call, label, phrase *regexp.Regexp
	// bare, inURL and inQuotes find code in a value that stands so.
	bare, inURL, inQuotes *regexp.Regexp
}

var code = sync.OnceValue(func() syntax {
	const (
		// A string or a comment ends, or a value is worked out inside one.
		escapes = `["'\x60\n]|\$[({]|#\{|\*/|\?>|-->|\{[^}]*\(`
		// Something is called, or a command stands between two separators.
		runs = `(?:^|\W)[a-z_][\w.]*\(.*\)(?:$|[;,+&|)])|\W[A-Za-z_][\w.]*\(.*\)\W|[;&|][a-z_./-]{2,}[;&|<>]`
	)
	return syntax{
		word:     regexp.MustCompile(`[\pL\d]+`),
		name:     regexp.MustCompile(`^(?:(?:(?:[A-Z]?[a-z]{2,}|[A-Z]{2,})\d{0,3})+[A-Z]?|[A-Za-z]?\d{0,4})$`),
		monotone: regexp.MustCompile(`[a-z]{21}|[A-Z]{21}`),
		piece:    regexp.MustCompile(`[^\s;&|<>()\[\]{}"'\x60$\\,=]+`),
		keyPiece: regexp.MustCompile(`\\[nr]|[A-Za-z0-9+/]+=*`),
		call:     regexp.MustCompile(`^[\w.]*\((?:.*\)|\s*$)`),
		label:    regexp.MustCompile(`^[\w.-]+:[\s|>-]*`),
		phrase:   regexp.MustCompile(`^[\pL\d]+[,.!?]?(?: [\pL\d]+(?:-[\pL\d]+)*[,.!?]?)+$`),
		bare:     regexp.MustCompile(escapes + `|[\s;&|<>()\[\]{},]|=[^=]`),
		inURL:    regexp.MustCompile(escapes + `|` + runs),
		inQuotes: regexp.MustCompile(escapes + `|` + runs + `|^[;&|]`),
	}
})

// statementWords begin a statement or a command that is otherwise only words, as a passphrase is.
var statementWords = strings.Fields(`alter assert await bash break cat cd chmod continue cp curl defer del delete docker drop echo eval exec exit export
	from git go goto grant if import include insert kill kubectl make mv node not npm panic pip python raise reboot require return rm set sh shutdown
	sleep source sudo throw touch truncate unset update use wget while yield`)

// readsAsNames reports whether each word of a text could be a name or a small number.
func readsAsNames(text string) bool {
	return !slices.ContainsFunc(code().word.FindAllString(text, -1), func(word string) bool {
		return len(word) > longestName || !code().name.MatchString(word) || code().monotone.MatchString(word)
	})
}

func (s span) isCalled() bool {
	return readsAsNames(s.value()) && code().call.MatchString(s.after())
}

func (s span) isQuoted() bool {
	before, after := s.before(), s.after()
	return before != "" && after != "" && before[len(before)-1] == after[0] && strings.ContainsAny(after[:1], `"'`+"`")
}

// isAssigned reports whether the span starts where a value does.
func (s span) isAssigned() bool {
	before := strings.TrimRight(s.before(), " \t")
	return before != "" && strings.ContainsAny(before[len(before)-1:], `=:"'`)
}

// holdsCode reports whether the span could be more than one value.
func (s span) holdsCode() bool {
	value := s.value()
	first, _, hasSpace := strings.Cut(value, " ")
	switch {
	case hasSpace:
		return !code().phrase.MatchString(value) || slices.Contains(statementWords, strings.ToLower(first))
	case s.isQuoted():
		return code().inQuotes.MatchString(value)
	case strings.HasPrefix(s.after(), "@"):
		return code().inURL.MatchString(value)
	}
	return code().bare.MatchString(value)
}

// secretsIn returns the parts of the span to take out of a diff.
func (s span) secretsIn() (parts []span) {
	value := s.value()
	if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], `"'`) {
		return s.within(1, last).secretsIn()
	}
	if value == "" || s.isCalled() {
		return nil
	}
	if !s.holdsCode() {
		return []span{s}
	}
	for _, bounds := range code().piece.FindAllStringIndex(value, -1) {
		piece := s.within(bounds[0], bounds[1])
		isFirstValue := bounds[0] == 0 && s.isAssigned() && piece.value() != "#" && !piece.isCalled() && !strings.HasPrefix(piece.after(), " ")
		if isFirstValue || !readsAsNames(piece.value()) {
			parts = append(parts, piece.withoutDiffMark())
		}
	}
	return parts
}

// keyLinesIn returns the lines of base64 in a span that is marked as a private key.
func (s span) keyLinesIn() (parts []span) {
	followsKey := false
	for _, bounds := range code().keyPiece.FindAllStringIndex(s.value(), -1) {
		piece := s.within(bounds[0], bounds[1]).withoutDiffMark()
		value := piece.value()
		if strings.Trim(value, "+") == "" || value[0] == '\\' {
			continue
		}
		isLong := len(value) >= shortestKeyLine
		isPadded := strings.HasSuffix(value, "=") && len(value)%4 == 0
		if followsKey = (isLong || followsKey) && (!readsAsNames(value) || isPadded) && !strings.HasPrefix(piece.after(), "("); followsKey {
			parts = append(parts, piece)
		}
	}
	return parts
}

// withoutDiffMark leaves a line the sign that says whether it is added or removed.
func (s span) withoutDiffMark() span {
	if s.end > s.start && s.before() == "" && strings.ContainsAny(s.value()[:1], "+-") {
		s.start++
	}
	return s
}

// foundInDiff returns the parts of a rule's match to take out of a diff. whole is the match, and s its secret.
func foundInDiff(r rule, whole, s span) []span {
	switch {
	case r.isForPrivateKeys():
		return s.keyLinesIn()
	case r.ID == "kubernetes-secret-yaml":
		s.start += len(code().label.FindString(s.value()))
	case strings.Contains(s.text[whole.start:s.start], "\n") && !s.isAssigned() && readsAsNames(s.value()):
		return nil // The word that announced a secret is on another line, and this one starts with a name.
	}
	return s.withoutDiffMark().secretsIn()
}
