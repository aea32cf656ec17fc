package task

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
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

// content is what a task says, apart from its status and its edges.
type content struct {
	Title    string      `json:"title"`
	Body     string      `json:"body"`
	Priority int32       `json:"priority"`
	Criteria []Criterion `json:"criteria"`
	Paths    []string    `json:"paths"`
	Labels   []string    `json:"labels"`
}

func contentOf(task Task) content {
	return content{
		Title: task.Title, Body: task.Body, Priority: task.Priority,
		Criteria: task.Criteria, Paths: task.Paths, Labels: task.Labels,
	}
}

// tidied returns the content as it is stored: trimmed, with no repeats and no nil lists.
func (c content) tidied() content {
	c.Title = domain.OneLine(c.Title)
	c.Body = domain.Prose(c.Body)
	c.Paths = distinct(domain.Map(c.Paths, strings.TrimSpace))
	c.Labels = distinct(domain.Map(c.Labels, domain.OneLine))
	c.Criteria = distinct(domain.Map(c.Criteria, func(criterion Criterion) Criterion {
		return Criterion{Text: domain.Prose(criterion.Text), Check: domain.Prose(criterion.Check)}
	}))
	return c
}

// check refuses content that breaks a rule. A body equal to storedBody passes at any length,
// because an import may have brought more than a person may type.
func (c content) check(storedBody string) error {
	problems := []error{
		domain.RequireText("title", c.Title, domain.MaxTitleLength),
		checkPriority(c.Priority),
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
	return cmp.Or(problems...)
}

func checkPriority(priority int32) error {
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

// changedFrom names the fields that differ from before.
func (c content) changedFrom(before content) []string {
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

func (c content) criteriaJSON() []byte {
	encoded, _ := json.Marshal(c.Criteria) //nolint:errchkjson // Strings always encode.
	return encoded
}

// distinct returns the first of each item, in order. The result is never nil.
func distinct[T comparable](items []T) []T {
	kept := make([]T, 0, len(items))
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// without returns the items that are not among unwanted.
func without[T comparable](items, unwanted []T) []T {
	isUnwanted := setOf(unwanted)
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return isUnwanted[item] })
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
