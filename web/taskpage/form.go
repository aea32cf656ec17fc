package taskpage

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// Form is the form that creates or edits a task, as typed.
type Form struct {
	// Task is zero for a new task.
	Task    domain.TaskID
	Values  url.Values
	Problem *domain.Error
}

// NewForm returns an empty form. The Board's filters become the new task's defaults.
func NewForm(filter listing.Filter) Form {
	priority, err := task.ParsePriority(filter.Priority)
	if err != nil {
		priority = task.DefaultPriority
	}
	return Form{Values: url.Values{
		"priority": {strconv.Itoa(int(priority))}, "parent": {filter.Parent}, "labels": {writeLabels([]string{filter.Label})},
	}}
}

// EditForm returns a form that holds a task, and remembers what each field held at first.
func EditForm(t task.Task) Form {
	fields := map[string]string{
		"title":      t.Title,
		"body":       t.Body,
		"priority":   strconv.Itoa(int(t.Priority)),
		"parent":     "",
		"depends_on": domain.JoinIDs(t.DependsOn, ", "),
		"labels":     writeLabels(t.Labels),
		"criteria":   writeCriteria(t.Criteria),
		"paths":      strings.Join(t.Paths, "\n"),
	}
	if t.Parent != nil {
		fields["parent"] = t.Parent.String()
	}
	form := Form{Task: t.ID, Values: url.Values{}}
	form.SetRevision(t.Revision)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		form.Values.Set(name, fields[name])
		form.Values.Add("was", fingerprint(name, fields[name]))
	}
	return form
}

// SetRevision says which revision the edit is made from.
func (f Form) SetRevision(revision int32) {
	f.Values.Set("revision", strconv.Itoa(int(revision)))
}

func fingerprint(name, text string) string {
	sum := sha256.Sum256([]byte(domain.Prose(text)))
	return name + ":" + hex.EncodeToString(sum[:8])
}

// CreateRequest reads the form as a new task.
func (f Form) CreateRequest() (task.CreateRequest, error) {
	priority, err := task.ParsePriority(f.Values.Get("priority"))
	return task.CreateRequest{
		Title:     f.Values.Get("title"),
		Body:      f.Values.Get("body"),
		Priority:  &priority,
		Parent:    f.Values.Get("parent"),
		DependsOn: split(f.Values.Get("depends_on"), ", "),
		Labels:    readLabels(f.Values.Get("labels")),
		Criteria:  readCriteria(f.Values.Get("criteria")),
		Paths:     split(f.Values.Get("paths"), "\n"),
	}, err
}

// UpdateRequest reads the form as an edit of only the fields that were typed in. So saving again after
// a conflict keeps what someone else changed in the other fields.
func (f Form) UpdateRequest() (task.UpdateRequest, error) {
	typed, err := f.CreateRequest()
	revision, _ := strconv.ParseInt(f.Values.Get("revision"), 10, 32) // Without one it is 0, which conflicts.
	return task.UpdateRequest{
		Revision:  new(int32(revision)),
		Title:     ifChanged(f, "title", typed.Title),
		Body:      ifChanged(f, "body", typed.Body),
		Priority:  ifChanged(f, "priority", *typed.Priority),
		Parent:    ifChanged(f, "parent", typed.Parent),
		DependsOn: ifChanged(f, "depends_on", typed.DependsOn),
		Labels:    ifChanged(f, "labels", typed.Labels),
		Criteria:  ifChanged(f, "criteria", typed.Criteria),
		Paths:     ifChanged(f, "paths", typed.Paths),
	}, err
}

func ifChanged[T any](f Form, name string, value T) *T {
	if !f.Values.Has(name) || slices.Contains(f.Values["was"], fingerprint(name, f.Values.Get(name))) {
		return nil
	}
	return &value
}
