package evaluator

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// Gate says whether some content can ship.
type Gate struct {
	Open      bool                `json:"open"`
	Milestone *domain.MilestoneID `json:"milestone"`
	Content   Reported            `json:"content" doc:"Its fingerprint is empty until some content has been reported."`
	Reasons   []domain.Objection  `json:"reasons" nullable:"false" doc:"All that keeps it closed."`
	Journeys  []Standing          `json:"journeys" nullable:"false" doc:"Those that count for the milestone, the optional and the disabled too."`
	Approval  *approval.Request   `json:"approval,omitempty" doc:"The request to release this content, if a chain guards releases."`

	unasked *approval.Request
}

// Standing is how a journey stands on the gate's content.
type Standing struct {
	Journey Journey     `json:"journey"`
	Run     *RunSummary `json:"run" doc:"The latest that has come to a verdict on this content and revision."`
	Waiver  *Waiver     `json:"waiver,omitempty"`
}

// Waiver is a person's word that a journey need not pass on some content.
type Waiver struct {
	Reason string    `json:"reason"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
}

// GateResult is the answer that carries the gate.
type GateResult struct {
	Gate Gate `json:"gate"`
}

// Words says how the journey stands, in one or two.
func (s Standing) Words() string {
	switch {
	case s.Journey.Disabled:
		return "disabled"
	case s.Run != nil && s.Run.Status == Passed:
		return "passed"
	case s.Waiver != nil:
		return "waived"
	case s.Run == nil:
		return "not run"
	case s.Run.Status == AwaitingReview:
		return "awaiting review"
	default:
		return "failed"
	}
}

func (s Standing) gates() bool {
	return s.Journey.Required && !s.Journey.Disabled
}

// objection is the rule for one required journey: its latest verdict on the content is a pass, or it is waived for that content.
func (s Standing) objection() (o domain.Objection, objects bool) {
	j, name := s.Journey, fmt.Sprintf("%s, %s,", s.Journey.ID, s.Journey.Title)
	o = domain.Objection{Journey: j.ID, Run: domain.ValueOr(s.Run, RunSummary{}).ID, Hint: "sinaris evaluator run " + j.ID.String()}
	passed := slices.IndexFunc(j.Runs, func(run RunSummary) bool { return run.Status == Passed })
	switch {
	case !s.gates(), s.Waiver != nil, s.Run != nil && s.Run.Status == Passed:
		return o, false
	case s.Run != nil && s.Run.Status == AwaitingReview:
		o.Code, o.Message = "sign_off_needed", fmt.Sprintf("%s waits for a person to sign off %s", name, o.Run)
		o.Hint = fmt.Sprintf("a person does that in the Hub, or with `sinaris evaluator approve %s`", o.Run)
	case s.Run != nil:
		o.Code, o.Message, o.Hint = "journey_failed", fmt.Sprintf("%s failed on this content, in %s", name, o.Run), "sinaris evaluator show "+o.Run.String()
	case passed >= 0 && j.Runs[passed].Revision != j.Revision:
		o.Code, o.Message = "journey_stale", fmt.Sprintf("%s passed in %s, and the journey has been revised since", name, j.Runs[passed].ID)
	case passed >= 0:
		o.Code, o.Message = "journey_stale", fmt.Sprintf("%s passed in %s, and the content has changed since", name, j.Runs[passed].ID)
	default:
		o.Code, o.Message = "journey_not_run", name+" has not passed on this content"
	}
	return o, true
}

func objectionsTo(t task.Summary) (objections []domain.Objection) {
	object := func(code, hint, words string) {
		objections = append(objections, domain.Objection{Code: code, Message: fmt.Sprintf("%s, %s, %s", t.ID, t.Title, words), Hint: hint, Task: t.ID})
	}
	switch id := t.ID.String(); {
	case t.Status == task.InReview:
		object("review_needed", "sinaris task show "+id, "waits for its review")
	case !t.Status.IsFinished():
		object("task_unfinished", "sinaris why "+id, "is "+t.Status.Words())
	case t.Proof == task.Broken:
		object("task_broken", "sinaris recheck --open-tasks", "is done, and a check of it failed when it last ran")
	}
	if t.Flagged {
		object("task_flagged", "sinaris task show "+t.ID.String(), "has a change of design that no one has acknowledged")
	}
	return objections
}

func gateOf(ctx context.Context, tx *store.Tx, milestone query.Milestone, content Reported) (gate Gate, err error) {
	gate = Gate{Milestone: domain.Optional(domain.MilestoneID(milestone.ID)), Content: content, Reasons: []domain.Objection{}}
	if gate.Journeys, err = standingsOn(ctx, tx, domain.Optional(milestone.ID), content.Fingerprint); err != nil {
		return gate, err
	}
	if !slices.ContainsFunc(gate.Journeys, Standing.gates) {
		gate.Reasons = append(gate.Reasons, domain.Objection{
			Code: "no_required_journey", Message: "there is no required journey, so nothing shows that the product works", Hint: "sinaris evaluator journey new",
		})
	}
	for _, standing := range gate.Journeys {
		if objection, objects := standing.objection(); objects {
			gate.Reasons = append(gate.Reasons, objection)
		}
	}
	if gate.Milestone != nil {
		err = gate.objectToTasks(ctx, tx, milestone)
	}
	if err == nil {
		err = gate.weighRelease(ctx, tx)
	}
	gate.Open = len(gate.Reasons) == 0
	return gate, err
}

func (g *Gate) objectToTasks(ctx context.Context, tx *store.Tx, milestone query.Milestone) error {
	tasks, err := task.OfMilestone(ctx, tx, *g.Milestone)
	if len(tasks) == 0 {
		message := fmt.Sprintf("%s, %s, has no task, so nothing of it has been built", g.Milestone, milestone.Title)
		g.Reasons = append(g.Reasons, domain.Objection{Code: "no_design", Message: message, Hint: "sinaris why " + g.Milestone.String()})
	}
	for _, t := range tasks {
		g.Reasons = append(g.Reasons, objectionsTo(t)...)
	}
	return err
}

func standingsOn(ctx context.Context, tx *store.Tx, milestone *int64, fingerprint string) ([]Standing, error) {
	workspace := tx.Actor.Workspace.ID
	journeys, err := listJourneys(ctx, tx, query.JourneyListParams{WorkspaceID: workspace, MilestoneID: milestone, MaxRows: domain.MaxJourneys})
	if err != nil {
		return nil, err
	}
	runs, err := tx.RunListDeciding(ctx, fingerprint, workspace, domain.Map(journeys, func(j Journey) int64 { return int64(j.ID) }))
	if err != nil {
		return nil, err
	}
	waivers, err := tx.WaiverList(ctx, workspace, fingerprint)
	return domain.Map(journeys, func(j Journey) Standing {
		standing := Standing{Journey: j}
		if i := slices.IndexFunc(runs, func(run query.JourneyRunSummary) bool { return run.JourneyID == int64(j.ID) }); i >= 0 {
			standing.Run = new(summaryOf(tx, runs[i]))
		}
		if i := slices.IndexFunc(waivers, func(w query.JourneyWaiver) bool { return w.JourneyID == int64(j.ID) }); i >= 0 {
			standing.Waiver = &Waiver{waivers[i].Reason, waivers[i].Author, waivers[i].CreatedAt}
		}
		return standing
	}), err
}

// GateRequest asks whether some content can ship.
type GateRequest struct {
	Content
	Milestone string `json:"milestone,omitempty" doc:"With one, its tasks count too, and other milestones' journeys do not."`
}

// Pass answers only if the gate is open for some content, and otherwise refuses with every reason. Either way, pages then go by that content.
// If it lacks only the approval of a release chain, those people are asked.
func (s *Service) Pass(ctx context.Context, actor domain.Actor, request GateRequest) (GateResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return GateResult{}, err
	}
	if err := request.check(); err != nil {
		return GateResult{}, err
	}
	// An answer that was kept for a repeat could be out of date.
	content, err := store.Write(store.WithRequest(ctx, store.Request{}), s.store, actor, func(tx *store.Tx) (Reported, error) {
		isNew, err := request.report(ctx, tx)
		if isNew {
			err = feed.Record(ctx, tx, feed.Fact{Type: feed.GateChecked, Summary: "checked the delivery gate on " + request.Where(), Data: request.Content})
		}
		return Reported{request.Content, actor.Name(), tx.Now}, err
	})
	if err != nil {
		return GateResult{}, err
	}
	look := func(tx *store.Tx) (Gate, error) { return gateFor(ctx, tx, request.Milestone, content) }
	gate, err := read(ctx, s, actor, look)
	if release, isDue := gate.releaseToAsk(); err == nil && isDue {
		if _, err = approval.Ask(ctx, s.store, actor, release); err == nil {
			gate, err = read(ctx, s, actor, look)
		}
	}
	if err == nil && !gate.Open {
		err = domain.Errorf(domain.GateFailed, "the delivery gate is closed, for %s", domain.Counted(len(gate.Reasons), "reason")).
			Next("mend each, and run this again").With(domain.Details{Reasons: gate.Reasons})
	}
	return GateResult{gate}, err
}

func gateFor(ctx context.Context, tx *store.Tx, reference string, content Reported) (Gate, error) {
	milestone, err := milestoneNamed(ctx, tx, reference)
	if err != nil {
		return Gate{}, err
	}
	return gateOf(ctx, tx, milestone, content)
}

// Scope narrows the gate or the report to a milestone.
type Scope struct {
	Milestone string `query:"milestone"`
}

// LastGate returns the gate, open or closed, for the content that was reported last.
func (s *Service) LastGate(ctx context.Context, actor domain.Actor, scope Scope) (GateResult, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (GateResult, error) {
		content, err := lastReported(ctx, tx)
		if err != nil {
			return GateResult{}, err
		}
		gate, err := gateFor(ctx, tx, scope.Milestone, content)
		return GateResult{gate}, err
	})
}
