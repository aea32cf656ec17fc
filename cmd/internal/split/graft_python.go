package split

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	pythonDefinition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:async )?(def|class) +(\w+)`) })
	pythonDocstring  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*[rRuU]?("""|''')`) })
)

// pythonRegions finds the place of each docstring, which may have doctests, and the tests of a module that imports a runner.
func pythonRegions(lines []string) []region {
	hasRunner := slices.ContainsFunc(lines, func(line string) bool {
		words := strings.Fields(line)
		return len(words) > 1 && isAmong(words[0], "import from") && isAmong(words[1], "unittest pytest")
	})
	regions := []region{docstring(lines, "", 0)}
	owner := ""
	for at := regions[0].end; at < len(lines); {
		found := pythonDefinition().FindStringSubmatch(lines[at])
		if found == nil {
			at = endOfPythonLine(lines, at)
			continue
		}
		isTop := indentOf(lines[at]) == 0
		if isTop {
			owner = found[2]
		}
		if isTop && hasRunner && (strings.HasPrefix(found[2], "test_") || strings.Contains(lines[at], "TestCase)")) {
			start := at
			for start > regions[len(regions)-1].end && strings.HasPrefix(lines[start-1], "@") {
				start--
			}
			at = endOfPythonBlock(lines, at)
			regions = append(regions, wholeRegion(lines, "test "+owner, start, at))
			continue
		}
		headerEnd := endOfPythonLine(lines, at)
		header, _, _ := strings.Cut(lines[headerEnd-1], " #")
		if at = headerEnd; strings.HasSuffix(strings.TrimSpace(header), ":") {
			regions = append(regions, docstring(lines, owner+" "+found[2], headerEnd))
			at = regions[len(regions)-1].end
		}
	}
	return regions
}

// endOfPythonLine returns the line after the statement or the header that starts on one, which brackets and long strings can carry on.
func endOfPythonLine(lines []string, start int) int {
	depth, quote := 0, ""
	for at := start; at < len(lines); at++ {
		line := lines[at]
		for i := 0; i < len(line) && (quote != "" || line[i] != '#'); i++ {
			switch c := line[i]; {
			case c == '\\':
				i++
			case quote != "":
				if strings.HasPrefix(line[i:], quote) {
					i, quote = i+len(quote)-1, ""
				}
			case c == '"' || c == '\'':
				if quote = string(c); strings.HasPrefix(line[i:], quote+quote+quote) {
					i, quote = i+2, quote+quote+quote
				}
			case strings.IndexByte("([{", c) >= 0:
				depth++
			case strings.IndexByte(")]}", c) >= 0:
				depth--
			}
		}
		if depth <= 0 && len(quote) <= 1 {
			return at + 1
		}
	}
	return len(lines)
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || strings.HasPrefix(line, "#")
}

func endOfPythonBlock(lines []string, start int) int {
	end := endOfPythonLine(lines, start)
	for end < len(lines) && (isBlankOrComment(lines[end]) || indentOf(lines[end]) > 0) {
		end = endOfPythonLine(lines, end)
	}
	return end
}

// docstring is for the body that starts on a line. If it has none, the region is where one would go.
func docstring(lines []string, key string, body int) region {
	start := endOfRun(lines, body, isBlankOrComment)
	if start == len(lines) || !pythonDocstring().MatchString(lines[start]) {
		return region{key: key, start: start, end: start}
	}
	end := endOfPythonLine(lines, start)
	examples := examplesIn(strings.Join(lines[start:end], ""))
	rest := lines[start][:indentOf(lines[start])] + `"""Its examples are left out."""` + "\n"
	return region{key: key, start: start, end: end, tests: strings.Join(examples, "\n"), rest: rest}
}

// examplesIn returns the lines of the doctests in some text. Each runs from its prompt to the next empty line.
func examplesIn(text string) (lines []string) {
	isInside := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isInside = strings.Contains(line, ">>> ") || (isInside && line != "" && line != `"""` && !isFence(line))
		if isInside {
			lines = append(lines, line)
		}
	}
	return lines
}
