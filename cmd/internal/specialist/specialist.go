// Package specialist has a model do one step of a pipeline: in a role, with bounded tools, and to a validated result.
//
// Calls and results are JSON in plain text, so any model of any provider can take part, and another can take over mid-step.
package specialist

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// Kind is the shape of a specialist's result.
type Kind string

// The kinds.
const (
	Advice Kind = "advice"
	Plan   Kind = "plan"
	Review Kind = "review"
)

// editTools stands for all the tools that change files, which only the step that edits is given.
const editTools = "edit"

// Specialist is a role that a model can take.
type Specialist struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tools       []string `json:"tools"`
	Returns     Kind     `json:"returns"`
	// Brief is Markdown: its role, goals and constraints.
	Brief string `json:"-"`
}

// Parse reads a specialist's file.
func Parse(name, text string) (Specialist, error) {
	var fields struct {
		Description, Returns string
		Tools                any
	}
	front, body := document.SplitFrontMatter(domain.Prose(text))
	decoder := yaml.NewDecoder(strings.NewReader(front))
	decoder.KnownFields(true)
	if err := decoder.Decode(&fields); err != nil && !errors.Is(err, io.EOF) {
		cause, _, _ := strings.Cut(domain.OneLine(err.Error()), " in type struct")
		return Specialist{}, fmt.Errorf("its front matter may have description, tools and returns: %s", cause)
	}
	s := Specialist{
		Name: name, Description: domain.OneLine(fields.Description), Returns: cmp.Or(Kind(strings.ToLower(fields.Returns)), Advice),
		Tools: []string{"search", "grep", "read", "list", "changes"}, Brief: strings.TrimSpace(body),
	}
	if fields.Tools != nil { // A list, or words with commas.
		s.Tools = strings.FieldsFunc(strings.ToLower(fmt.Sprint(fields.Tools)), func(r rune) bool { return strings.ContainsRune("[], ", r) })
	}
	return s, s.check()
}

func (s Specialist) check() error {
	known := []string{"search", "grep", "read", "list", "log", "changes", editTools}
	for _, tool := range s.Tools {
		if !slices.Contains(known, tool) {
			return fmt.Errorf("there is no tool %q; use %s. A server's tools are granted in mcp.toml", tool, strings.Join(known, ", "))
		}
	}
	switch {
	case s.Returns != Advice && s.Returns != Plan && s.Returns != Review:
		return fmt.Errorf("returns must be advice, plan or review, not %q", s.Returns)
	case s.Brief == "":
		return errors.New("it has no text: give its role, goals and constraints under the front matter")
	}
	return nil
}

// MayEdit reports whether it can be the step that writes a patch.
func (s Specialist) MayEdit() bool {
	return slices.Contains(s.Tools, editTools)
}
