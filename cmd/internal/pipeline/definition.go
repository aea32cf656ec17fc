package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/specialist"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// Definition is a pipeline's file.
type Definition struct {
	Entry       `toml:"-"`
	Description string           `json:"description" toml:"description"`
	Steps       []StepDefinition `json:"steps" toml:"steps"`
}

// StepDefinition is one step of that file.
type StepDefinition struct {
	// Key is by default the specialist's name.
	Key          string   `json:"key" toml:"key"`
	Specialist   string   `json:"specialist" toml:"specialist"`
	Needs        []string `json:"needs,omitempty" toml:"needs"`
	Instructions string   `json:"instructions,omitempty" toml:"instructions"`
	Edits        bool     `json:"edits,omitempty" toml:"edits"`
	Recruits     bool     `json:"recruits,omitempty" toml:"recruits"`
}

// Pipeline returns one by its name, if every step of it could be run.
func (l Library) Pipeline(name string) (d Definition, err error) {
	entry, err := find(l.pipelines, "pipeline", name)
	if err != nil {
		return d, err
	}
	// The decoder ignores case, but would start the list anew at each change of it.
	text := regexp.MustCompile(`(?i)\[\[ *steps *\]\]`).ReplaceAllString(entry.Text, "[[steps]]")
	if err := config.DecodeTOML(entry.Origin, strings.NewReader(text), &d); err != nil {
		return d, err
	}
	d.Entry = entry
	for i, step := range d.Steps {
		d.Steps[i].Specialist, d.Steps[i].Key = strings.ToLower(step.Specialist), strings.ToLower(cmp.Or(step.Key, step.Specialist))
		d.Steps[i].Needs = domain.Map(step.Needs, strings.ToLower)
	}
	if err := l.check(d); err != nil {
		return d, entry.refuse(err)
	}
	return d, nil
}

func (l Library) check(d Definition) error {
	if err := record.CheckGraph(d.declared()); err != nil {
		return err
	}
	steps := d.Graph()
	for _, step := range steps {
		if step.Key == record.Checker && step.Specialist == record.Checker && d.Edits() {
			continue
		}
		s, err := l.Specialist(step.Specialist)
		switch {
		case err != nil:
			return err
		case step.Edits && !s.MayEdit():
			return fmt.Errorf("the step %s edits, and the %s has no edit among its tools", step.Key, s.Name)
		case step.Edits && step.Key != editorOf(steps).Key:
			return errors.New("only one step may edit")
		case step.Recruits && (s.Returns != specialist.Plan || step.Round > 0):
			return fmt.Errorf("the step %s recruits, which takes a specialist that returns a plan, before any step edits", step.Key)
		case d.Edits() && regexp.MustCompile(`-\d+$|.{56}`).MatchString(step.Key):
			return fmt.Errorf("the key %s is too long, or ends in a number as those of later rounds do", step.Key)
		}
	}
	return record.CheckGraph(steps)
}

// Edits reports whether a run of it makes a patch.
func (d Definition) Edits() bool {
	return slices.ContainsFunc(d.Steps, func(step StepDefinition) bool { return step.Edits })
}

func (d Definition) declared() []record.Step {
	return domain.Map(d.Steps, func(s StepDefinition) record.Step {
		return record.Step{
			Key: s.Key, Specialist: s.Specialist, Needs: slices.Clone(s.Needs), Instructions: s.Instructions,
			Edits: s.Edits, Recruits: s.Recruits, Status: record.StepPending,
		}
	})
}

// Graph returns the steps that a run starts with. The checks come between the step that edits and all that follow it.
func (d Definition) Graph() []record.Step {
	steps := d.declared()
	editor := slices.IndexFunc(steps, func(step record.Step) bool { return step.Edits })
	if editor < 0 {
		return steps
	}
	key := steps[editor].Key
	for i, step := range steps {
		if i == editor || ancestorsOf(steps, step)[key] {
			steps[i].Round = 1
		}
	}
	for _, step := range steps {
		if i := slices.Index(step.Needs, key); i >= 0 {
			step.Needs[i] = record.Checker
		}
	}
	checks := record.Step{Key: record.Checker, Specialist: record.Checker, Needs: []string{key}, Round: 1, Status: record.StepPending}
	return slices.Insert(steps, editor+1, checks)
}
