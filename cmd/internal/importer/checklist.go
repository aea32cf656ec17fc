package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// checklist turns the boxes of one tasks.md into the descendants of its folder's task.
type checklist struct {
	*Backlog
	file, folder string
	// labelOf returns what follows the folder in a box's id, or "" for one that is no task. word is its first, and nth counts boxes.
	labelOf func(word string, nth int) string
	// unticked is the status of a box that is.
	unticked task.Status

	heading      string
	section, nth int
	// open are the boxes that the next may be under, outermost first.
	open []openBox
	// steps are by parent.
	steps map[string]*steps
	// detail is the lines under the last box.
	detail *strings.Builder
	// unread are the lines that look like tasks, and by the format are none.
	unread []string
}

type openBox struct {
	id     string
	indent int
}

// steps are the last two of some siblings.
type steps struct {
	before, last []string
	isParallel   bool
	section      int
}

// join adds a box, and returns those of the step before its own.
func (s *steps) join(id string, isParallel bool, section int) []string {
	if !isParallel || !s.isParallel || section != s.section {
		*s = steps{before: s.last, isParallel: isParallel, section: section}
	}
	s.last = append(s.last, id)
	return s.before
}

func (c *checklist) read(text string) error {
	c.steps = map[string]*steps{}
	var last line
	var hidden []string
	for l := range linesOf(text) {
		switch last = l; {
		case l.openSince == 0:
			hidden = nil
		case c.looksLikeTask(l):
			hidden = append(hidden, l.text)
		}
		level, heading := l.heading()
		box, isTicked := l.box()
		switch {
		case level > 0:
			c.endDetail()
			c.heading, c.section, c.open = heading, c.section+1, nil
		case box != "":
			if err := c.addBox(l, box, isTicked); err != nil {
				return err
			}
		case !l.isHidden && c.looksLikeTask(l):
			c.warn("%s:%d is no task, since a box is written - [ ] or - [x]; kept in the body of %s", c.file, l.number, c.folder)
			c.unread = append(c.unread, l.text)
		default:
			c.addDetail(l)
		}
	}
	if c.endDetail(); len(hidden) > 0 {
		c.warn("%s:%d opens a fence or comment that is never closed, which hides %s; kept in the body of %s",
			c.file, last.openSince, domain.Counted(len(hidden), "task"), c.folder)
		c.unread = append(c.unread, hidden...)
	}
	return nil
}

func (c *checklist) looksLikeTask(l line) bool {
	first, _, _ := strings.Cut(l.nearBox(), " ")
	return first != "" && c.labelOf(strings.Trim(first, labelMarks), 0) != ""
}

// labelMarks may stand at either end of a box's label.
const labelMarks = "*[]:."

func (c *checklist) addBox(l line, text string, isTicked bool) error {
	c.nth++
	first, rest, _ := strings.Cut(text, " ")
	word := strings.Trim(first, labelMarks)
	label := c.labelOf(word, c.nth)
	if label == "" {
		c.addDetail(l)
		return nil
	}
	c.endDetail()
	record := c.begin(fmt.Sprint(c.file, ":", l.number), c.folder+"/"+label)
	if record.Title, record.Status = text, c.unticked; isTicked {
		record.Status = task.Done
	}
	if label == word {
		record.Title, record.Labels = titleOf(first, rest)
	}
	for len(c.open) > 0 && c.open[len(c.open)-1].indent >= l.indent() {
		c.open = c.open[:len(c.open)-1]
	}
	if record.Parent = c.folder; len(c.open) > 0 {
		record.Parent = c.open[len(c.open)-1].id
	}
	c.steps[record.Parent] = cmp.Or(c.steps[record.Parent], new(steps))
	record.DependsOn = c.steps[record.Parent].join(record.ExternalID, strings.Contains(text, "[P]"), c.section)
	c.open, c.detail = append(c.open, openBox{record.ExternalID, l.indent()}), new(strings.Builder)
	return c.add(record)
}

// titleOf leaves out a box's label and the marks that follow it, and returns the user stories that it names.
func titleOf(label, rest string) (title string, stories []string) {
	isLeading := true
	var words []string
	for word := range strings.FieldsSeq(rest) {
		for _, mark := range markForm().FindAllString(word, -1) {
			stories = append(stories, storyForm().FindAllString(mark, -1)...)
		}
		if isLeading = isLeading && markForm().ReplaceAllString(word, "") == ""; !isLeading {
			words = append(words, word)
		}
	}
	title = strings.Join(words, " ")
	if strings.Count(label, "**") == 1 { // Bold that the label opened.
		title = strings.Replace(title, "**", "", 1)
	}
	return cmp.Or(title, label), stories
}

var (
	markForm  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(?:P|US\d+\w*(?:[,/+]US\d+\w*)*)\]`) })
	storyForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`US\d+\w*`) })
)

// addDetail keeps a line that is indented under the last box.
func (c *checklist) addDetail(l line) {
	if c.detail == nil {
		return
	}
	indent := c.open[len(c.open)-1].indent
	if strings.TrimSpace(l.text) != "" && l.indent() <= indent {
		c.endDetail()
		return
	}
	text := plainSpaces(l.text)
	c.detail.WriteString(text[min(l.indent(), indent+len("- ")):] + "\n")
}

func (c *checklist) endDetail() {
	if c.detail == nil {
		return
	}
	record := &c.Records[len(c.Records)-1]
	if record.Body, c.detail = domain.Prose(c.detail.String()), nil; c.heading != "" {
		record.Body = domain.Prose(record.Body + "\n\nListed under: " + domain.Head(c.heading, domain.MaxTitleLength))
	}
}
