package document

import (
	"slices"
	"strings"
)

// label is what a statement says it is, before its colon.
type label int

const (
	noLabel label = iota
	dependsOnLabel
	pathsLabel
	criterionLabel
	checkLabel
	priorityLabel
	labelsLabel
	blockingLabel
)

const longestLabel = 40

func labelNamed(name string) label {
	switch name {
	case "dependson", "dependsupon", "depends", "dependency", "dependencies", "blockedby":
		return dependsOnLabel
	case "paths", "path", "files":
		return pathsLabel
	case "criterion", "criteria", "acceptancecriterion", "acceptancecriteria":
		return criterionLabel
	case "check", "checks":
		return checkLabel
	case "priority":
		return priorityLabel
	case "labels":
		return labelsLabel
	case "blocking", "blockingquestion", "blockingquestions":
		return blockingLabel
	}
	return noLabel
}

// labelOf returns a line's label and the Markdown that follows it. A line that is only a label needs no colon.
func labelOf(line string) (label, string) {
	before, value, _ := cutColon(line)
	if len(before) > longestLabel || strings.Contains(before, "`") {
		return noLabel, ""
	}
	// Emphasis that opens before the label closes after it, just after the colon, or at the line's end.
	marks := before[:len(before)-len(strings.TrimLeft(before, "*_"))]
	if !strings.HasSuffix(strings.TrimSpace(before), marks) {
		var closesAtColon bool
		if value, closesAtColon = strings.CutPrefix(value, marks); !closesAtColon {
			value = strings.TrimSuffix(value, marks)
		}
	}
	return labelNamed(nameOf(before)), strings.TrimSpace(value)
}

// label is [labelOf] for a statement. A list item may leave the colon out of "Depends on".
func (s statement) label() (label, string) {
	if s.kind == code || s.kind == aside || s.kind == tableRow || s.isStruckOut() {
		return noLabel, ""
	}
	const dependsOn = "depends on "
	found, value := labelOf(s.text)
	if found == noLabel && s.kind == item && strings.HasPrefix(strings.ToLower(s.text), dependsOn) {
		return dependsOnLabel, s.text[len(dependsOn):]
	}
	if found == pathsLabel && !strings.Contains(value, "`") && slices.ContainsFunc(splitGlobs(value), isSentence) {
		return noLabel, ""
	}
	return found, value
}

func isSentence(text string) bool {
	return strings.Count(text, " ") > 1 && !strings.Contains(text, "/")
}

func (s statement) isStruckOut() bool {
	return strings.HasPrefix(s.text, "~~")
}
