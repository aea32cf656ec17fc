package split

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	rustItem = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:pub(?:\([^)]*\))? )?(?:(?:default|const|async|unsafe|extern(?: "\w+")?) )*` +
			`(?:(fn|struct|enum|union|trait|type|const|static|mod|macro_rules!) +([\w#]+)|(impl\b.*?)\s*(?:\{|where|$))`)
	})
	rustTestAttribute = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*#\[\s*(?:(?:\w+::)*(?:test|rstest|test_case|quickcheck|bench)\b|cfg\(\s*(?:(?:all|any)\((?:.*,)?\s*)?(?:test|doctest)\s*[,)])`)
	})
	// rustLiteral matches at the start of a comment, a string or a character, in which a brace does not count.
	rustLiteral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?s://[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.[^']*)')`)
	})
)

// rustRegions finds the items that exist only for tests, and the place of each other item's documentation, which may have doctests.
func rustRegions(lines []string) []region {
	isInner := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "//!") }
	first := max(slices.IndexFunc(lines, isInner), 0)
	at := endOfRun(lines, first, isInner)
	regions := []region{documentation(lines, "//!", first, at)}
	owner, text, offsets := "", strings.Join(lines, ""), make([]int, len(lines)+1)
	for i, line := range lines {
		offsets[i+1] = offsets[i] + len(line)
	}
	for at < len(lines) {
		if strings.HasPrefix(strings.TrimSpace(lines[at]), "/*") {
			at = min(endOfRun(lines, at, func(line string) bool { return !strings.Contains(line, "*/") })+1, len(lines))
			continue
		}
		start := at
		docsEnd := endOfRun(lines, start, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "///") })
		head, isTest := endOfAttributes(lines, docsEnd)
		if head == len(lines) {
			break
		}
		name := rustNameOf(lines[head])
		if at = head + 1; indentOf(lines[head]) == 0 && name != "" {
			owner = name
		}
		switch {
		case isTest || shadowsAssertion(lines[head]):
			at = endOfRustItem(text[offsets[docsEnd]:], docsEnd)
			regions = append(regions, wholeRegion(lines, "test "+owner+" "+name, start, at))
			if name == "" {
				regions[len(regions)-1].key = "test " + strings.TrimSpace(lines[head])
			}
		case name != "" || docsEnd > start:
			regions = append(regions, documentation(lines, owner+" "+name, start, docsEnd))
		}
	}
	return regions
}

// shadowsAssertion reports whether an item takes the name of one of the macros that tests fail by.
func shadowsAssertion(line string) bool {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n;{(", r) })
	for i := 1; i < len(words); i++ {
		if isAmong(words[i-1], "macro_rules! as") && isAmong(words[i], "assert assert_eq assert_ne panic unreachable") {
			return !strings.HasPrefix(words[0], "//")
		}
	}
	return false
}

func rustNameOf(line string) string {
	if found := rustItem().FindStringSubmatch(withoutAttributes(line)); found != nil {
		return found[1] + " " + found[2] + found[3]
	}
	return ""
}

// withoutAttributes is for an item that is on one line with them.
func withoutAttributes(line string) string {
	for strings.HasPrefix(strings.TrimSpace(line), "#[") {
		_, line, _ = strings.Cut(line, "]")
	}
	return line
}

func endOfRun(lines []string, start int, isIn func(line string) bool) int {
	for start < len(lines) && isIn(lines[start]) {
		start++
	}
	return start
}

// endOfAttributes returns the line of the item that some attributes are on, and whether one makes it a test's.
func endOfAttributes(lines []string, start int) (head int, isTest bool) {
	open := 0
	for head = start; head < len(lines); head++ {
		line := strings.TrimSpace(lines[head])
		if open == 0 && !strings.HasPrefix(line, "#[") {
			if head == start || (line != "" && !strings.HasPrefix(line, "//")) {
				break
			}
			continue
		}
		isTest = isTest || rustTestAttribute().MatchString(line)
		open = max(open+strings.Count(line, "[")-strings.Count(line, "]"), 0)
		if rest := strings.TrimSpace(withoutAttributes(line)); open == 0 && strings.HasPrefix(line, "#[") && rustNameOf(rest) != "" {
			break
		}
	}
	return head, isTest
}

// endOfRustItem is given the text from some line on. It returns the line after the item that starts there:
// after its last brace, or the semicolon or comma that ends it.
func endOfRustItem(text string, start int) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '/' || c == '"' || c == '\'' || c == 'r':
			at += max(lengthOfRustLiteral(text[at:])-1, 0)
		case c == '{' || c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == '}' && depth == 0:
			return start + max(strings.Count(text[:at], "\n"), 1) // It was a field or an arm, and this ends what holds it.
		case c == '}' && depth == 1, c == ';' && depth == 0:
			return start + strings.Count(text[:at], "\n") + 1
		case c == '}':
			depth--
		}
	}
	return start + strings.Count(text, "\n")
}

// lengthOfRustLiteral returns 0 unless a comment, a string or a character starts the text.
func lengthOfRustLiteral(text string) int {
	if raw, isRaw := strings.CutPrefix(text, "r"); isRaw {
		hashes := len(raw) - len(strings.TrimLeft(raw, "#"))
		body, isString := strings.CutPrefix(raw[hashes:], `"`)
		if !isString {
			return 0
		}
		_, after, _ := strings.Cut(body, `"`+raw[:hashes])
		return len(text) - len(after)
	}
	return len(rustLiteral().FindString(text))
}

// documentation is for some lines of comments, or none.
func documentation(lines []string, key string, start, end int) region {
	r := region{key: key, start: start, end: end}
	isInside := false
	for _, line := range lines[start:end] {
		isFence := isFence(strings.TrimLeft(line, " \t/!"))
		if isInside || isFence {
			r.tests += strings.TrimSpace(line) + "\n"
		} else {
			r.rest += line
		}
		isInside = isInside != isFence
	}
	return r
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// fencesIn returns the lines of a Markdown document's blocks of Rust, which a crate can include as doctests.
func fencesIn(text string) (lines []string) {
	isInside, isRust := false, false
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); isFence(line) {
			isInside, isRust = !isInside, !isInside && strings.Contains(line, "rust")
		}
		if isInside && isRust {
			lines = append(lines, line)
		}
	}
	return lines
}
