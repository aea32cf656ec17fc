package pipeline

import (
	"fmt"

	"github.com/sinaris/sinaris/domain/proof"
)

// Verdict is a reviewer's.
type Verdict string

// The verdicts.
const (
	Approve        Verdict = "approve"
	RequestChanges Verdict = "request_changes"
)

// Output is what a step gives to those after it.
type Output struct {
	Summary    string    `json:"summary" doc:"Markdown."`
	Confidence *float64  `json:"confidence,omitempty" doc:"The specialist's own estimate, from 0 to 1."`
	Findings   []Finding `json:"findings,omitempty"`
	Verdict    Verdict   `json:"verdict,omitempty" doc:"approve or request_changes."`
	Plan
	Checks []proof.Run `json:"checks,omitempty"`
}

// Finding is one thing that a specialist has noticed.
type Finding struct {
	Severity string `json:"severity" doc:"blocker, warning or note."`
	Message  string `json:"message"`
	Path     string `json:"path,omitempty"`
	Line     int    `json:"line,omitempty"`
}

func (f Finding) isBlocker() bool { return f.Severity == "blocker" }

// Place says where it is, or is empty.
func (f Finding) Place() string {
	if f.Line > 0 && f.Path != "" {
		return fmt.Sprint(f.Path, ":", f.Line)
	}
	return f.Path
}

// Plan is a planner's part of an output.
type Plan struct {
	Steps []PlanStep `json:"steps,omitempty"`
	Team  []Recruit  `json:"team,omitempty"`
	// Design has the sections of a design, by their headings.
	Design map[string]string `json:"design,omitempty"`
}

// PlanStep is one piece of work, which a design would make a task.
type PlanStep struct {
	Key       string   `json:"key"`
	Title     string   `json:"title"`
	Detail    string   `json:"detail,omitempty"`
	Needs     []string `json:"needs,omitempty"`
	Paths     []string `json:"paths,omitempty"`
	Criterion string   `json:"criterion"`
	Check     string   `json:"check,omitempty"`
}

// Recruit is a specialist whom a planner brings in.
type Recruit struct {
	Specialist   string   `json:"specialist"`
	Instructions string   `json:"instructions"`
	Reviews      bool     `json:"reviews,omitempty" doc:"Whether it reviews the patch, rather than advises before it is written."`
	Needs        []string `json:"needs,omitempty" doc:"Other recruits. With none, it runs beside them."`
}
