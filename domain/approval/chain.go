package approval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

const (
	maxStages = 10
	maxPeople = 20
)

// Kind is what a chain guards.
type Kind string

// The kinds.
const (
	// Design guards saving a revision of a phase's design.
	Design Kind = "design"
	// Review guards a completed task's being done.
	Review Kind = "review"
	// Release guards the delivery gate.
	Release Kind = "release"
	// Patch guards applying what a pipeline has written.
	Patch Kind = "patch"
)

// Kinds returns them all.
func Kinds() []Kind {
	return []Kind{Design, Review, Release, Patch}
}

// Stage needs some people, who have not counted in an earlier one.
type Stage struct {
	Role   domain.Role `json:"role" doc:"The least that each must have: member, maintainer or admin."`
	People int32       `json:"people"`
}

func (s Stage) String() string {
	return domain.Counted(int(s.People), string(s.Role))
}

// Chain is who must approve, in order. With no stages it guards nothing.
type Chain struct {
	Kind         Kind    `json:"kind" doc:"design, review, release or patch."`
	Stages       []Stage `json:"stages" nullable:"false"`
	AuthorsCount bool    `json:"authors_count,omitempty" doc:"Whether an author, or the user of an authoring agent, may approve."`
}

// IsSet reports whether the chain guards anything.
func (c Chain) IsSet() bool {
	return len(c.Stages) > 0
}

func (c Chain) String() string {
	if !c.IsSet() {
		return "none"
	}
	text := strings.Join(domain.Map(c.Stages, Stage.String), ", then ")
	if c.AuthorsCount {
		text += "; authors count"
	}
	return text
}

// ParseStages reads stages as people type them: "maintainer:2, admin".
func ParseStages(text string) ([]Stage, error) {
	stages := []Stage{}
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(text), ",", " ")) {
		role, count, hasCount := strings.Cut(word, ":")
		people, err := strconv.ParseInt(count, 10, 32)
		if !hasCount {
			people, err = 1, nil
		}
		if err != nil {
			return nil, badStage(word)
		}
		stages = append(stages, Stage{domain.Role(role), int32(people)})
	}
	return stages, nil
}

// Typed returns the stages as [ParseStages] reads them.
func (c Chain) Typed() string {
	return strings.Join(domain.Map(c.Stages, Stage.typed), ", ")
}

func (s Stage) typed() string {
	return fmt.Sprintf("%s:%d", s.Role, s.People)
}

func badStage(typed string) error {
	return domain.Errorf(domain.Invalid, "%.100q is not a stage", typed).With(domain.Details{Field: "stages"}).
		Next("write member, maintainer or admin, and then how many, from 1 to %d: maintainer:2", maxPeople)
}

func (c Chain) check() error {
	if !slices.Contains(Kinds(), c.Kind) {
		return domain.Errorf(domain.Invalid, "no chain guards %.100q", c.Kind).Next("use design, review, release or patch").With(domain.Details{Field: "kind"})
	}
	for _, stage := range c.Stages {
		if !stage.Role.Covers(domain.Member) || stage.People < 1 || stage.People > maxPeople {
			return badStage(stage.typed())
		}
	}
	return domain.CheckCount("stages", len(c.Stages), maxStages)
}

// shortage says why people of these roles could never all approve, or is empty if they could.
func (c Chain) shortage(people []domain.Role) string {
	for _, role := range slices.Backward(domain.Roles()[1:]) {
		needed := 0
		for _, stage := range c.Stages {
			if stage.Role.Covers(role) {
				needed += int(stage.People)
			}
		}
		able := len(slices.DeleteFunc(slices.Clone(people), func(own domain.Role) bool { return !own.Covers(role) }))
		switch {
		case needed > able:
			return fmt.Sprintf("it needs %d with at least the role %s, and the workspace has %d", needed, role, able)
		case needed == able && needed > 0 && !c.AuthorsCount:
			return fmt.Sprintf("it needs everyone with at least the role %s, so their own work cannot pass", role)
		}
	}
	return ""
}
