package document

import (
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain/task"
)

// namesIn reads a list such as "count, `other/key` and T-4 (for its parser)."
func namesIn(text string) (names []string) {
	text = strings.ReplaceAll(withoutRemarks(plain(text, "")), " and ", ",")
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;，、；", r) }) {
		if name = strings.Trim(name, " .。"); !isNone(name) {
			names = append(names, name)
		}
	}
	return names
}

// globsIn reads a list of paths. Beside code spans, other words count if they have a slash, or stand alone in the list.
// With no code span the text is taken as it was typed, since Markdown would read a glob's stars as emphasis.
func globsIn(text string) (globs []string) {
	if !strings.Contains(text, "`") {
		return slices.DeleteFunc(splitGlobs(text), func(glob string) bool { return isNone(glob) && !strings.Contains(glob, "*") })
	}
	for i, s := range spansOf(text) {
		if s.isCode {
			globs = append(globs, splitGlobs(s.text)...)
			continue
		}
		words := strings.TrimSpace(strings.ReplaceAll(withoutRemarks(s.text), " and ", ","))
		for n, glob := range splitGlobs(words) {
			isListed := i == 0 || n > 0 || strings.HasPrefix(words, ",")
			if glob = strings.TrimRight(glob, "."); glob != "" && (strings.Contains(glob, "/") || isListed && !strings.Contains(glob, " ")) {
				globs = append(globs, glob)
			}
		}
	}
	return globs
}

// splitGlobs splits at commas, except those of a glob's own {a,b}.
func splitGlobs(text string) (globs []string) {
	depth, start := 0, 0
	for i, r := range text + "," {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && (depth <= 0 || i == len(text)):
			if glob := strings.TrimSpace(text[start:i]); glob != "" {
				globs = append(globs, glob)
			}
			start = i + 1
		}
	}
	return globs
}

// commandsIn returns the code spans of a line, or the line itself if it has none. "None" and "manual" are no command.
func commandsIn(text string) (commands []string) {
	for _, s := range spansOf(text) {
		if command := strings.TrimSpace(s.text); s.isCode && command != "" {
			commands = append(commands, command)
		}
	}
	before, _, _ := cutColon(text)
	if len(commands) > 0 || isNone(text) || nameOf(withoutRemarks(before)) == "manual" {
		return commands
	}
	return []string{text}
}

// hasExpectation reports whether a check says more around its code span than that it should pass.
func hasExpectation(text string) bool {
	spans := spansOf(text)
	var words strings.Builder
	for _, s := range spans {
		if !s.isCode {
			words.WriteString(" " + s.text)
		}
	}
	idle := []string{"run", "it", "must", "should", "pass", "passes", "succeed", "succeeds", "exit", "exits", "with", "0", "is", "green"}
	said := strings.FieldsFunc(strings.ToLower(withoutRemarks(words.String())), func(r rune) bool { return !isLetterOrDigit(r) })
	return len(spans) > 1 && slices.ContainsFunc(said, func(word string) bool { return !slices.Contains(idle, word) })
}

// cutTrailingCheck splits a criterion that has its check on the same line: "It builds. Check: `make`".
func cutTrailingCheck(line string) (criterion, check string) {
	for _, label := range []string{" Check:", " **Check:**", " **Check**:", " (Check:", " (check:"} {
		before, after, found := strings.Cut(line, label)
		if after = strings.TrimSpace(after); found && strings.Count(before, "`")%2 == 0 && strings.HasPrefix(after, "`") {
			return strings.TrimRight(before, " -—–;,"), after
		}
	}
	return line, ""
}

// priorityIn reads a number, or one of the words that the Hub shows beside it.
func priorityIn(text string) (int32, error) {
	text = strings.Trim(withoutRemarks(plain(text, "")), " .")
	if priority, isNamed := map[string]int32{"critical": 0, "high": 1, "medium": 2, "low": 3, "backlog": 4}[strings.ToLower(text)]; isNamed {
		return priority, nil
	}
	return task.ParsePriority(text)
}
