package task

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sinaris/sinaris/domain"
)

// Priorities run from FirstPriority to LastPriority.
const (
	FirstPriority   = 0
	DefaultPriority = 2
	LastPriority    = 4
)

// Content is what a task says, apart from its status and its edges.
type Content struct {
	Title    string      `json:"title"`
	Body     string      `json:"body"`
	Priority int32       `json:"priority"`
	Criteria []Criterion `json:"criteria"`
	Paths    []string    `json:"paths"`
	Labels   []string    `json:"labels"`
}

// ContentOf returns what a task says.
func ContentOf(task Task) Content {
	return Content{
		Title: task.Title, Body: task.Body, Priority: task.Priority,
		Criteria: task.Criteria, Paths: task.Paths, Labels: task.Labels,
	}
}

// Tidied returns the content as it is stored: trimmed, with no repeats and no nil lists.
func (c Content) Tidied() Content {
	c.Title = domain.OneLine(c.Title)
	c.Body = domain.Prose(c.Body)
	c.Paths = domain.Distinct(domain.Map(c.Paths, strings.TrimSpace))
	c.Labels = domain.Distinct(domain.Map(c.Labels, domain.OneLine))
	c.Criteria = domain.Distinct(domain.Map(c.Criteria, func(criterion Criterion) Criterion {
		return Criterion{Text: domain.Prose(criterion.Text), Check: domain.Prose(criterion.Check)}
	}))
	return c
}

// check refuses content that breaks a rule. A body equal to storedBody passes at any length,
// because an import may have brought more than a person may type.
func (c Content) check(storedBody string) error {
	problems := []error{
		domain.RequireText("title", c.Title, domain.MaxTitleLength),
		CheckPriority(c.Priority),
		domain.CheckCount("criteria", len(c.Criteria), domain.MaxListLength),
		domain.CheckCount("paths", len(c.Paths), domain.MaxListLength),
		domain.CheckCount("labels", len(c.Labels), domain.MaxListLength),
	}
	if c.Body != storedBody {
		problems = append(problems, domain.CheckText("body", c.Body, domain.MaxTextLength))
	}
	for _, criterion := range c.Criteria {
		problems = append(problems,
			domain.RequireText("criterion", criterion.Text, domain.MaxLineLength),
			domain.CheckText("check", criterion.Check, domain.MaxLineLength))
	}
	for _, glob := range c.Paths {
		problems = append(problems, CheckPath(glob))
	}
	for _, label := range c.Labels {
		problems = append(problems, domain.RequireText("label", label, domain.MaxNameLength))
	}
	return domain.FirstProblem(problems...)
}

// CheckPriority refuses a priority that is out of range.
func CheckPriority(priority int32) error {
	if priority < FirstPriority || priority > LastPriority {
		return domain.Errorf(domain.Invalid, "there is no priority %d", priority).
			Next("use 0, which is claimed first, to 4").With(domain.Details{Field: "priority"})
	}
	return nil
}

// CheckPath refuses a glob that is malformed, or that leaves the repository.
func CheckPath(glob string) error {
	if err := domain.RequireText("path", glob, domain.MaxLineLength); err != nil {
		return err
	}
	if path.IsAbs(glob) || slices.Contains(strings.Split(glob, "/"), "..") || !doublestar.ValidatePattern(glob) {
		return domain.Errorf(domain.Invalid, "%q is not a glob inside the repository", glob).
			Next("write it from the repository's root, such as src/**/*.go").With(domain.Details{Field: "path"})
	}
	return nil
}

// ChangedFrom names the fields that differ from before.
func (c Content) ChangedFrom(before Content) []string {
	var fields []string
	note := func(field string, same bool) {
		if !same {
			fields = append(fields, field)
		}
	}
	note("title", c.Title == before.Title)
	note("body", c.Body == before.Body)
	note("priority", c.Priority == before.Priority)
	note("criteria", slices.Equal(c.Criteria, before.Criteria))
	note("paths", slices.Equal(c.Paths, before.Paths))
	note("labels", slices.Equal(c.Labels, before.Labels))
	return fields
}

// ParsePriority reads a priority written as 1 or P1.
func ParsePriority(text string) (int32, error) {
	priority, err := strconv.ParseInt(strings.TrimPrefix(strings.ToUpper(text), "P"), 10, 32)
	if err != nil {
		return 0, domain.Errorf(domain.Invalid, "%q is not a priority", text).
			Next("use 0, which is claimed first, to 4").With(domain.Details{Field: "priority"})
	}
	return int32(priority), CheckPriority(int32(priority))
}

// WithChanges returns the content with the changes between previous and next made in it. What those two share keeps its value here.
func (c Content) WithChanges(previous, next Content) Content {
	if next.Title != previous.Title {
		c.Title = next.Title
	}
	if next.Body != previous.Body {
		c.Body = next.Body
	}
	if next.Priority != previous.Priority {
		c.Priority = next.Priority
	}
	if !slices.Equal(next.Criteria, previous.Criteria) {
		c.Criteria = next.Criteria
	}
	if !slices.Equal(next.Paths, previous.Paths) {
		c.Paths = next.Paths
	}
	c.Labels = CarryOver(c.Labels, previous.Labels, next.Labels)
	return c
}

// CarryOver makes the additions and removals between previous and next in another list.
func CarryOver[T comparable](items, previous, next []T) []T {
	return domain.Distinct(append(domain.Without(items, domain.Without(previous, next)), domain.Without(next, previous)...))
}
