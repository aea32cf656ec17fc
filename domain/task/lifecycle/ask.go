package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// AskRequest puts a question to a person.
type AskRequest struct {
	Question       string   `json:"question"`
	Options        []string `json:"options,omitempty" doc:"Answers to choose from. Any other is accepted too."`
	Recommendation string   `json:"recommendation,omitempty" doc:"What you would do, and why."`
}

// SendBackRequest says that a task cannot be done from what the plan says.
type SendBackRequest struct {
	To      decision.Stage `json:"to" doc:"design, proposal or guide."`
	Message string         `json:"message" doc:"The gap that was found."`
}

// AnswerRequest answers the question that a task waits for.
type AnswerRequest struct {
	Answer string `json:"answer" doc:"Markdown."`
}

// DecisionResult is a decision, and the task that it is about.
type DecisionResult struct {
	Task     *task.Task        `json:"task" doc:"Null for a decision about no one task."`
	Decision decision.Decision `json:"decision"`
}

// Ask sets the actor's task waiting for an answer, and frees the session for other work.
func (s *Service) Ask(ctx context.Context, actor domain.Actor, reference string, request AskRequest) (DecisionResult, error) {
	ask := decision.Ask{Kind: decision.Question, Question: request.Question, Options: request.Options, Recommendation: request.Recommendation}
	return s.wait(ctx, actor, reference, "paused", asking(ask))
}

// SendBack is [Service.Ask] for a gap in the plan. One in the design is also settled by that design's next revision.
func (s *Service) SendBack(ctx context.Context, actor domain.Actor, reference string, request SendBackRequest) (DecisionResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return DecisionResult{}, err
	}
	if err := domain.RequireText("message", request.Message, domain.MaxTextLength); err != nil {
		return DecisionResult{}, err
	}
	if !slices.Contains([]decision.Stage{decision.DesignStage, decision.ProposalStage, decision.GuideStage}, request.To) {
		return DecisionResult{}, domain.Errorf(domain.Invalid, "there is no stage %.100q", request.To).
			Next("use design, proposal or guide").With(domain.Details{Field: "to"})
	}
	ask := decision.Ask{Kind: decision.Gap, Stage: request.To, Question: request.Message}
	return s.wait(ctx, actor, reference, "sent back to the "+string(request.To), asking(ask))
}

// asker makes the question for a task as it stands under lock.
type asker func(*store.Tx, task.Task) (decision.Ask, error)

func asking(ask decision.Ask) asker {
	return func(*store.Tx, task.Task) (decision.Ask, error) { return ask, nil }
}

func (s *Service) wait(ctx context.Context, actor domain.Actor, reference, summary string, question asker) (DecisionResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return DecisionResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (result DecisionResult, err error) {
		t, err := task.LockForStep(ctx, tx, reference)
		if err != nil {
			return result, err
		}
		if err := task.CheckOwner(ctx, tx, t.Summary, task.Pause, nil); err != nil {
			return result, err
		}
		ask, err := question(tx, t.Task)
		if err != nil {
			return result, err
		}
		ask.Task, ask.Phase = &t.ID, t.Phase
		if result.Decision, err = decision.Raise(ctx, tx, ask); err != nil {
			return result, err
		}
		pause := task.Step{Action: task.Pause, Event: feed.TaskWaiting, Summary: summary, Outcome: task.Asked, Message: "Asked " + result.Decision.ID.String() + "."}
		paused, err := t.Take(ctx, tx, pause)
		result.Task = &paused.Task
		return result, err
	})
}

// Resume answers the decision that holds a task up.
func (s *Service) Resume(ctx context.Context, actor domain.Actor, reference string, request AnswerRequest) (DecisionResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return DecisionResult{}, err
	}
	if err := domain.RequireText("answer", request.Answer, domain.MaxTextLength); err != nil {
		return DecisionResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (DecisionResult, error) {
		t, err := task.Find(ctx, tx, reference)
		if err != nil {
			return DecisionResult{}, err
		}
		row, err := tx.DecisionGetHolding(ctx, actor.Workspace.ID, int64(t.ID))
		if db.IsMissing(err) {
			err = domain.Errorf(domain.InvalidTransition, "%s is %s, and waits for no answer", t.ID, t.Status.Words()).Next("sinaris decision list --status open")
		}
		if err != nil {
			return DecisionResult{}, err
		}
		holding, reply := decision.Of(row), decision.Reply{Answer: request.Answer}
		if holding.Kind == decision.Attempts {
			reply.Allow = new(true)
		}
		return settle(ctx, tx, holding, reply)
	})
}

// Answer settles a decision of any kind, and does to its task what follows from that.
func (s *Service) Answer(ctx context.Context, actor domain.Actor, id string, reply decision.Reply) (DecisionResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return DecisionResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (DecisionResult, error) {
		open, err := decision.Get(ctx, tx, id)
		if err != nil {
			return DecisionResult{}, err
		}
		return settle(ctx, tx, open, reply)
	})
}

func settle(ctx context.Context, tx *store.Tx, d decision.Decision, reply decision.Reply) (result DecisionResult, err error) {
	switch d.Kind {
	case decision.Question, decision.Gap, decision.Disputed:
		return settleWait(ctx, tx, d, reply)
	case decision.Attempts:
		return settleAttempts(ctx, tx, d, reply)
	default:
		return settleConsent(ctx, tx, d, reply)
	}
}

func eventOfAnswer(d decision.Decision) dispatch.Draft {
	facts := dispatch.Facts{Decision: d.ID, Question: d.Question, Allowed: d.Allowed}
	return dispatch.Draft{Type: dispatch.DecisionResumed, Task: domain.ValueOr(d.Task, 0), Payload: d.Answer, Facts: facts, Answers: true}
}

func settleConsent(ctx context.Context, tx *store.Tx, d decision.Decision, reply decision.Reply) (result DecisionResult, err error) {
	if result.Decision, err = d.Settle(ctx, tx, reply); err == nil && d.Asker != nil {
		event := eventOfAnswer(result.Decision)
		event.To = *d.Asker
		_, err = dispatch.Queue(ctx, tx, event)
	}
	if err != nil || d.Task == nil {
		return result, err
	}
	t, err := task.Load(ctx, tx, *d.Task)
	result.Task = &t
	return result, err
}

func settleWait(ctx context.Context, tx *store.Tx, d decision.Decision, reply decision.Reply) (result DecisionResult, err error) {
	t, err := lockWithOwner(ctx, tx, d.Task.String())
	if err != nil {
		return result, err
	}
	// Every way out of waiting closes the decision, so one that is still open has its task waiting.
	if result.Decision, err = d.Settle(ctx, tx, reply); err != nil {
		return result, err
	}
	if d.Dispute != nil {
		if err := carryOut(ctx, tx, t, result.Decision); err != nil {
			return result, err
		}
	}
	t, err = returnToOwner(ctx, tx, t.Summary, eventOfAnswer(result.Decision))
	result.Task = &t
	return result, err
}

// SettleGaps answers the gaps that were found in a phase's design with its new revision, and returns their tasks
// to their owners. The caller holds the exclusive graph lock, and no task's row yet.
func SettleGaps(ctx context.Context, tx *store.Tx, phase domain.PhaseID, revision int32) error {
	gaps, err := tx.DecisionListDesignGaps(ctx, tx.Actor.Workspace.ID, int64(phase))
	if err != nil {
		return err
	}
	for _, gap := range gaps {
		if _, err := tx.SessionLock(ctx, tx.Actor.Workspace.ID, gap.OwnerID); err != nil {
			return err
		}
	}
	reply := decision.Reply{Answer: fmt.Sprintf("Revision %d of the design of %s was saved.", revision, phase)}
	for _, gap := range gaps {
		d := decision.Decision{ID: domain.DecisionID(gap.ID), Ask: decision.Ask{Kind: decision.Gap, Task: new(domain.TaskID(gap.TaskID))}}
		if _, err := settleWait(ctx, tx, d, reply); err != nil && domain.CodeOf(err) != domain.InvalidTransition {
			return err
		}
	}
	return nil
}
