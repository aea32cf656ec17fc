package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
)

// Checker stands as the specialist of a step that runs checks, and calls no model.
const Checker = "checks"

// StepStatus is how far a step has come.
type StepStatus string

// The statuses of a step.
const (
	StepPending StepStatus = "pending"
	StepRunning StepStatus = "running"
	StepDone    StepStatus = "done"
	StepFailed  StepStatus = "failed"
	StepSkipped StepStatus = "skipped"
)

// Step is one specialist's turn in a run.
type Step struct {
	Key          string     `json:"key"`
	Specialist   string     `json:"specialist"`
	Needs        []string   `json:"needs,omitempty" doc:"The keys of the steps that must end first."`
	Instructions string     `json:"instructions,omitempty"`
	Edits        bool       `json:"edits,omitempty" doc:"Whether it writes the patch."`
	Recruits     bool       `json:"recruits,omitempty" doc:"Whether its plan may add steps."`
	Round        int        `json:"round,omitempty" doc:"From 1, for the step that edits and all that follow it."`
	Status       StepStatus `json:"status" enum:"pending,running,done,failed,skipped"`
	Output       *Output    `json:"output,omitempty"`
	Failure      string     `json:"failure,omitempty" doc:"Why it failed, or was skipped."`
	Provider     string     `json:"provider,omitempty"`
	Model        string     `json:"model,omitempty"`
	Usage        Usage      `json:"usage,omitzero" doc:"Of all its tries."`
	ToolCalls    int        `json:"tool_calls,omitempty"`
	StartedAt    time.Time  `json:"started_at,omitzero"`
	DurationMS   int64      `json:"duration_ms,omitempty"`
}

// Usage is what some calls of a model took.
type Usage struct {
	InputTokens  int64   `json:"input_tokens" minimum:"0" maximum:"1000000000000"`
	OutputTokens int64   `json:"output_tokens" minimum:"0" maximum:"1000000000000"`
	CostUSD      float64 `json:"cost_usd" minimum:"0" maximum:"1000000000" doc:"It counts only models whose price the user has set."`
}

// Plus returns the sum of two.
func (u Usage) Plus(more Usage) Usage {
	return Usage{u.InputTokens + more.InputTokens, u.OutputTokens + more.OutputTokens, u.CostUSD + more.CostUSD}
}

// Tokens returns those in and out.
func (u Usage) Tokens() int64 {
	return u.InputTokens + u.OutputTokens
}

// HasObjection reports whether the step found the patch wanting.
func (s Step) HasObjection() bool {
	o := s.Output
	return o != nil && !s.Edits && (o.Verdict == RequestChanges || slices.ContainsFunc(o.Findings, Finding.isBlocker) ||
		slices.ContainsFunc(o.Checks, func(run proof.Run) bool { return !run.HasPassed() }))
}

// Took returns how long it ran.
func (s Step) Took() time.Duration {
	return (time.Duration(s.DurationMS) * time.Millisecond).Round(time.Second / 10)
}

// IsName reports whether a text will do for the name of a pipeline, a specialist or a step.
func IsName(text string) bool {
	return regexp.MustCompile(`^[a-z][a-z0-9_-]{0,59}$`).MatchString(text)
}

// CheckGraph refuses steps that could not all be run.
func CheckGraph(steps []Step) error {
	if len(steps) == 0 {
		return domain.Errorf(domain.Invalid, "it has no steps").Next("give it at least one")
	}
	if err := domain.CheckCount("steps", len(steps), domain.MaxSteps); err != nil {
		return err
	}
	needs := map[string][]string{}
	for _, step := range steps {
		if _, isTaken := needs[step.Key]; isTaken || !IsName(step.Key) || !IsName(step.Specialist) {
			return domain.Errorf(domain.Invalid, "%.100q cannot be the key of a step for %.100q", step.Key, step.Specialist).
				Next("give each step a specialist and a key of its own, in lower-case letters, digits and hyphens")
		}
		needs[step.Key] = step.Needs
	}
	sound := map[string]bool{}
	for _, step := range steps {
		if err := checkNeeds(needs, sound, []string{step.Key}); err != nil {
			return err
		}
	}
	return nil
}

func checkNeeds(needs map[string][]string, sound map[string]bool, trail []string) error {
	key := trail[len(trail)-1]
	for _, needed := range needs[key] {
		if _, exists := needs[needed]; !exists {
			return domain.Errorf(domain.Invalid, "the step %s needs %.100q, and there is no such step", key, needed).Next("name steps by their keys")
		}
		if start := slices.Index(trail, needed); start >= 0 {
			return domain.Errorf(domain.DependencyCycle, "its steps wait for each other: %s needs %s", strings.Join(trail[start:], " needs "), needed).
				Next("take one of those out")
		}
		if !sound[needed] {
			if err := checkNeeds(needs, sound, append(trail, needed)); err != nil {
				return err
			}
		}
	}
	sound[key] = true
	return nil
}

// LastRound returns the step that edited last, and those that followed it.
func LastRound(steps []Step) []Step {
	last := slices.MaxFunc(steps, func(a, b Step) int { return cmp.Compare(a.Round, b.Round) }).Round
	return slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return step.Round == 0 || step.Round != last })
}

// ByStart orders steps by when they started, and puts those that have not last.
func ByStart(a, b Step) int {
	if a.StartedAt.IsZero() || b.StartedAt.IsZero() {
		return b.StartedAt.Compare(a.StartedAt)
	}
	return a.StartedAt.Compare(b.StartedAt)
}
