package pipeline

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// Schedule runs a graph of steps, each as soon as those that it needs have ended.
//
// A step that judges a patch may fail without ending the run: the patch then counts as unreviewed. Any other failure starts
// nothing more, and lets the steps under way end, so that a resumption need not repeat them.
type Schedule struct {
	Steps       []record.Step
	Concurrency int
	// Rounds is the most times that a patch is written.
	Rounds int
	// Do carries out a step, and fills in its output and what it has spent. It is given the graph as it was when the step started.
	Do func(ctx context.Context, step *record.Step, graph []record.Step) error
	// Save records the steps that have changed, together.
	Save func(ctx context.Context, changed []record.Step) error

	saved []record.Step
}

// Skip is what Do returns for a step that has nothing to do, and says why.
type Skip string

func (s Skip) Error() string { return string(s) }

type ending struct {
	step record.Step
	err  error
}

// Run goes on until nothing is left to do, and repeats no step that is done.
func (s *Schedule) Run(ctx context.Context) (failure error) {
	s.reopen()
	// The first failure is the run's.
	fail := func(err error) {
		if failure == nil {
			failure = err
		}
	}
	endings, running := make(chan ending), 0
	for {
		var starting []record.Step
		fail(context.Cause(ctx))
		if failure == nil {
			starting = s.start(running)
		}
		// What has ended is saved even when the run is being stopped.
		if err := s.save(context.WithoutCancel(ctx)); err != nil {
			fail(err)
			starting = nil
		}
		for _, step := range starting {
			graph := slices.Clone(s.Steps)
			go func() {
				err := s.Do(ctx, &step, graph)
				endings <- ending{step, err}
			}()
		}
		running += len(starting)
		if running == 0 {
			return failure
		}
		fail(s.end(ctx, <-endings))
		running--
	}
}

// Restore puts in a step that an earlier try could not save, to be saved now.
func (s *Schedule) Restore(step record.Step) {
	if s.saved == nil {
		s.saved = slices.Clone(s.Steps)
	}
	if i := indexOf(s.Steps, step.Key); i >= 0 {
		s.Steps[i] = step
	} else {
		s.Steps = append(s.Steps, step)
	}
}

// reopen gives another try to what did not finish, but for rounds that a later one has replaced.
func (s *Schedule) reopen() {
	if s.saved == nil {
		s.saved = slices.Clone(s.Steps)
	}
	last := record.LastRound(s.Steps)
	for i, step := range s.Steps {
		if isCurrent := step.Round == 0 || indexOf(last, step.Key) >= 0; isCurrent && step.Status != record.StepDone {
			s.Steps[i].Status, s.Steps[i].Failure = record.StepPending, ""
		}
	}
}

func (s *Schedule) start(running int) (starting []record.Step) {
	if running == 0 && nextReady(s.Steps) < 0 && s.wantsAnotherRound() {
		s.Steps = append(s.Steps, nextRound(s.Steps)...)
	}
	for i := nextReady(s.Steps); i >= 0 && running+len(starting) < s.Concurrency; i = nextReady(s.Steps) {
		s.Steps[i].Status, s.Steps[i].StartedAt = record.StepRunning, time.Now().UTC()
		starting = append(starting, s.Steps[i])
	}
	return starting
}

func (s *Schedule) wantsAnotherRound() bool {
	return slices.ContainsFunc(record.LastRound(s.Steps), record.Step.HasObjection) && hasRoundsLeft(s.Steps, s.Rounds)
}

func hasRoundsLeft(steps []record.Step, rounds int) bool {
	last := record.LastRound(steps)
	return last[0].Round < rounds && len(steps)+len(last) <= domain.MaxSteps
}

// end notes how a step has ended, and returns the failure if that is the run's too.
func (s *Schedule) end(ctx context.Context, e ending) (failure error) {
	step := e.step
	step.DurationMS = time.Since(step.StartedAt).Milliseconds()
	if e.err == nil && step.Recruits {
		var grown []record.Step
		if grown, e.err = withTeam(s.Steps, step.Key, step.Output.Team); e.err == nil {
			s.Steps = grown
		}
	}
	switch skip, isSkipped := errors.AsType[Skip](e.err); {
	case e.err == nil:
		step.Status = record.StepDone
	case isSkipped:
		step.Status, step.Failure = record.StepSkipped, string(skip)
	case ctx.Err() != nil:
		step.Status = record.StepPending
	case domain.CodeOf(e.err) == domain.BudgetExhausted:
		step.Status, failure = record.StepPending, e.err
	default:
		step.Status, step.Failure = record.StepFailed, domain.Head(domain.Storable(e.err.Error()), domain.MaxLineLength)
		if step.Round == 0 || step.Edits {
			failure = domain.Errorf(domain.CodeOf(e.err), "the step %s failed: %s", step.Key, step.Failure)
		}
	}
	s.Steps[indexOf(s.Steps, step.Key)] = step
	return failure
}

func (s *Schedule) save(ctx context.Context) error {
	var changed []record.Step
	for i, step := range s.Steps {
		if i >= len(s.saved) || !reflect.DeepEqual(step, s.saved[i]) {
			changed = append(changed, step)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	err := s.Save(ctx, changed)
	if err == nil {
		s.saved = slices.Clone(s.Steps)
	}
	return err
}
