package importer

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// line is one of a Markdown file. Other tools read their lists a line at a time, and so must we, to find what they find.
type line struct {
	number int
	text   string
	// isHidden says that it is in fenced code or a comment, where nothing is a heading or a box.
	isHidden bool
	// openSince is the number of the line that opened the fence or comment which goes on after this one, or 0.
	openSince int
}

// listMarks are what a list item's bullet or number is made of. A fence may open right after one.
const listMarks = "-*+0123456789.) "

func linesOf(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		var fence string
		var inComment bool
		var number, openSince int
		for text := range strings.SplitSeq(text, "\n") {
			trimmed, isHidden := strings.TrimSpace(text), true
			switch mark := fenceOf(trimmed); {
			case fence != "":
				if strings.HasPrefix(mark, fence) && mark == trimmed {
					fence = ""
				}
			case inComment, strings.HasPrefix(trimmed, "<!--"):
				inComment = !strings.Contains(trimmed, "-->")
			default:
				fence = fenceOf(strings.TrimLeft(trimmed, listMarks))
				isHidden = fence != ""
			}
			if number++; fence == "" && !inComment {
				openSince = 0
			} else if openSince == 0 {
				openSince = number
			}
			if !yield(line{number, text, isHidden, openSince}) {
				return
			}
		}
	}
}

// fenceOf returns the marks with which a line opens or closes fenced code, or "".
func fenceOf(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(rest, "`") {
		return "" // It is a span of code.
	}
	return text[:len(text)-len(rest)]
}

// heading returns a heading's level and text. Any other line has the level 0.
func (l line) heading() (level int, text string) {
	const deepest = 6
	marks, text, _ := strings.Cut(strings.TrimSpace(plainSpaces(l.text)), " ")
	if l.isHidden || l.indent() > 3 || len(marks) > deepest || strings.Trim(marks, "#") != "" {
		return 0, ""
	}
	return len(marks), strings.TrimSpace(text)
}

func plainSpaces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\u00a0", " "), "\t", "    ")
}

func (l line) indent() int {
	text := plainSpaces(l.text)
	return len(text) - len(strings.TrimLeft(text, " "))
}

// box returns the text after a checkbox, or "" if the line has none.
func (l line) box() (text string, isTicked bool) {
	bullet, rest, _ := strings.Cut(strings.TrimSpace(plainSpaces(l.text)), " ")
	if l.isHidden || (bullet != "-" && bullet != "*" && bullet != "+") {
		return "", false
	}
	for _, mark := range []string{"[ ] ", "[x] ", "[X] "} {
		if text, isBox := strings.CutPrefix(strings.TrimSpace(rest), mark); isBox {
			return strings.TrimSpace(text), mark != "[ ] "
		}
	}
	return "", false
}

// nearBox returns the text after what a person may have meant as a checkbox, such as "- [~]" or "1. [ ]", even if it is hidden.
func (l line) nearBox() string {
	text := strings.TrimSpace(plainSpaces(l.text))
	item := strings.TrimLeft(text, listMarks)
	mark, rest, _ := strings.Cut(item, "] ")
	if mark, isOpened := strings.CutPrefix(mark, "["); !isOpened || item == text || mark == "P" || utf8.RuneCountInString(mark) > 1 {
		return ""
	}
	return strings.TrimSpace(rest)
}

// continuesItem reports whether the line carries on the list item above it: it is indented, and is no item itself.
func (l line) continuesItem() bool {
	first, _, _ := strings.Cut(strings.TrimSpace(l.text), " ")
	return !l.isHidden && l.indent() > 0 && strings.Trim(first, listMarks) != ""
}
