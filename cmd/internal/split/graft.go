package split

import (
	"slices"
	"strconv"
	"strings"
)

// grafter returns the text of one version of a file, the host, with the tests of the other in place of its own.
type grafter func(host, donor string) grafted

type grafted struct {
	text string
	// leavesOut says that the host has no place for one of the donor's tests.
	leavesOut bool
}

// grafterOf returns nil for a file that has no tests or settings inside.
func grafterOf(file string) grafter {
	switch extension := extensionOf(file); {
	case extension == ".rs":
		return graftBy(rustRegions)
	case extension == ".py":
		return graftBy(pythonRegions)
	case isAmong(extension, ".js .jsx .mjs .cjs .ts .tsx .mts"):
		return graftBy(vitestRegions)
	}
	return grafterOfSettings(file)
}

// region is some lines of a file that hold tests, or that could, as a comment on a function can.
type region struct {
	// key is the same in each version of the file.
	key        string
	start, end int
	// tests is what they hold of tests, and rest is the lines without that.
	tests, rest string
	// standsAlone says that they can go at the end of any file.
	standsAlone bool
}

// wholeRegion is for lines that are nothing but tests.
func wholeRegion(lines []string, key string, start, end int) region {
	tests := strings.Join(lines[start:end], "")
	return region{key: key, start: start, end: end, tests: strings.TrimSpace(tests), standsAlone: indentOf(lines[start]) == 0}
}

// graftBy makes a grafter of what finds regions: in order, and none inside another. Lines keep their ends.
func graftBy(find func(lines []string) []region) grafter {
	return func(host, donor string) grafted {
		own, given := linesOf(host), linesOf(donor)
		ownRegions, givenRegions := numbered(find(own)), numbered(find(given))
		unplaced := map[string]region{}
		for _, r := range givenRegions {
			unplaced[r.key] = r
		}

		var text strings.Builder
		done := 0
		for _, r := range ownRegions {
			other := unplaced[r.key]
			delete(unplaced, r.key)
			if other.tests == r.tests {
				continue
			}
			text.WriteString(strings.Join(own[done:r.start], ""))
			if done = r.end; other.tests == "" {
				text.WriteString(r.rest)
			} else {
				text.WriteString(strings.Join(given[other.start:other.end], ""))
			}
		}
		isChanged, leavesOut := done > 0 || text.Len() > 0, false
		text.WriteString(strings.Join(own[done:], ""))
		for _, r := range givenRegions {
			if _, isUnplaced := unplaced[r.key]; isUnplaced && r.standsAlone {
				text.WriteString("\n" + strings.Join(given[r.start:r.end], ""))
				isChanged = true
			} else if isUnplaced && r.tests != "" {
				leavesOut = true
			}
		}
		if !isChanged {
			return grafted{text: host, leavesOut: leavesOut}
		}
		return grafted{text: text.String(), leavesOut: leavesOut}
	}
}

// linesOf gives the last line an end too.
func linesOf(text string) []string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return slices.Collect(strings.Lines(text))
}

// numbered tells regions with one key apart by their order.
func numbered(regions []region) []region {
	seen := map[string]int{}
	for i, r := range regions {
		regions[i].key += "#" + strconv.Itoa(seen[r.key])
		seen[r.key]++
	}
	return regions
}

func indentOf(line string) int {
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// makeRegions finds the rules that are named as checks are, and the lines that decide whether a failure counts. The rest of a Makefile builds.
func makeRegions(lines []string) (regions []region) {
	for start := 0; start < len(lines); start++ {
		words := strings.FieldsFunc(strings.TrimPrefix(lines[start], "override "), func(r rune) bool { return strings.ContainsRune(" \t\r\n:+?=", r) })
		if len(words) == 0 || lines[start][0] == '\t' || lines[start][0] == '#' {
			continue
		}
		if isAmong(words[0], ".IGNORE .ONESHELL .SHELLFLAGS SHELL MAKEFLAGS GNUMAKEFLAGS") || isNamedAsCheck(words[0]+".mk") {
			end := endOfRun(lines, start+1, func(line string) bool { return line[0] == '\t' })
			regions = append(regions, wholeRegion(lines, words[0], start, end))
			start = end - 1
		}
	}
	return regions
}

// vitestRegions finds the block of tests in a source file, which by custom is not indented and ends with a brace on its own line.
func vitestRegions(lines []string) (regions []region) {
	for start := 0; start < len(lines); start++ {
		if !strings.HasPrefix(lines[start], "if (import.meta.vitest") {
			continue
		}
		if length := slices.IndexFunc(lines[start:], func(line string) bool { return strings.HasPrefix(line, "}") }); length > 0 {
			regions = append(regions, wholeRegion(lines, "vitest", start, start+length+1))
			start += length
		}
	}
	return regions
}
