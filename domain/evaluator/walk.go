package evaluator

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// Start begins a run of a journey's present revision on some content.
func (s *Service) Start(ctx context.Context, actor domain.Actor, reference string, content Content) (RunResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return RunResult{}, err
	}
	if err := content.check(); err != nil {
		return RunResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (RunResult, error) {
		journey, err := findJourney(ctx, tx, reference)
		if err == nil && journey.Disabled {
			err = domain.Errorf(domain.InvalidTransition, "%s is disabled", journey.ID).Next("sinaris evaluator journey enable %s", journey.ID)
		}
		if err != nil {
			return RunResult{}, err
		}
		id, err := create(ctx, tx, journey, content)
		if err != nil {
			return RunResult{}, err
		}
		run, err := findRun(ctx, tx, id.String())
		if err == nil {
			err = run.tell(ctx, tx, feed.JourneyRunStarted, "started "+id.String()+" of")
		}
		return RunResult{run.Run, actor.Workspace.Lease.Milliseconds()}, err
	})
}

func create(ctx context.Context, tx *store.Tx, journey Journey, content Content) (domain.RunID, error) {
	checkpoints := make([]Checkpoint, len(journey.Checkpoints))
	for i, checkpoint := range journey.Checkpoints {
		checkpoints[i] = Checkpoint{Number: i + 1, Checkpoint: checkpoint}
	}
	params := query.RunCreateParams{
		WorkspaceID: tx.Actor.Workspace.ID, JourneyID: int64(journey.ID), Revision: journey.Revision, Now: tx.Now,
		Commit: content.Commit, Branch: content.Branch, IsDirty: content.Dirty, Fingerprint: content.Fingerprint,
		Author: tx.Actor.Name(), UserID: tx.Actor.UserID, SessionID: tx.Actor.SessionID(),
	}
	var err error
	if params.Checkpoints, err = json.Marshal(checkpoints); err != nil {
		return 0, err
	}
	if params.ID, err = tx.NextNumber(ctx, "run"); err != nil {
		return 0, err
	}
	if err := tx.RunCreate(ctx, params); err != nil {
		return 0, err
	}
	_, err = content.report(ctx, tx)
	return domain.RunID(params.ID), err
}

// change locks a run, lets edit change it, and stores it. The actor must have the permission, and problem must be nil.
func (s *Service) change(ctx context.Context, actor domain.Actor, reference string, problem error, edit func(*store.Tx, *storedRun) error) (RunResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return RunResult{}, err
	}
	if problem != nil {
		return RunResult{}, problem
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (RunResult, error) {
		if err := tx.RunLock(ctx, actor.Workspace.ID, int64(domain.ParseID[domain.RunID](reference))); err != nil {
			return RunResult{}, err
		}
		run, err := findRun(ctx, tx, reference)
		if err != nil {
			return RunResult{}, err
		}
		if run.IsRunning() {
			run.Status = Running
		}
		if err := edit(tx, &run); err != nil {
			return RunResult{}, err
		}
		if err := run.store(ctx, tx); err != nil {
			return RunResult{}, err
		}
		run, err = findRun(ctx, tx, reference)
		return RunResult{Run: run.Run}, err
	})
}

func (r storedRun) store(ctx context.Context, tx *store.Tx) error {
	checkpoints, err := json.Marshal(domain.Map(r.Checkpoints, func(c Checkpoint) Checkpoint {
		return Checkpoint{Number: c.Number, Checkpoint: c.Checkpoint, Verdict: c.Verdict}
	}))
	if err != nil {
		return err
	}
	return tx.RunUpdate(ctx, query.RunUpdateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(r.ID), Status: string(r.Status), Checkpoints: checkpoints, Now: tx.Now,
		HasFailed: slices.ContainsFunc(r.Checkpoints, Checkpoint.HasFailed), Commit: r.Commit, Branch: r.Branch, IsDirty: r.Dirty, Fingerprint: r.Fingerprint,
	})
}

type runData struct {
	Run    domain.RunID `json:"run"`
	Status Status       `json:"status"`
}

func (r storedRun) tell(ctx context.Context, tx *store.Tx, event feed.Type, summary string) error {
	return feed.Record(ctx, tx, r.fact(event, summary))
}

func (r storedRun) fact(event feed.Type, summary string) feed.Fact {
	return feed.Fact{Type: event, Subject: r.Journey.String(), Summary: summary, Data: runData{r.ID, r.Status}}
}

// mayGoOn is the rule for who records in a run: whoever started it, or the person behind them, while it is running.
func (r storedRun) mayGoOn(actor domain.Actor) error {
	if !r.IsRunning() {
		return domain.Errorf(domain.InvalidTransition, "%s has ended: it is %s", r.ID, r.Status.Words()).Next("sinaris evaluator start %s", r.Journey)
	}
	return r.checkOwner(actor)
}

func (r storedRun) checkOwner(actor domain.Actor) error {
	isSameSession := r.session == nil || (actor.Session != nil && actor.Session.ID == *r.session)
	if actor.UserID != r.user || (actor.Kind != domain.Person && !isSameSession) {
		return domain.Errorf(domain.NotOwner, "%s started %s, and only they go on with it", r.Author, r.ID).Next("sinaris evaluator start %s", r.Journey)
	}
	return nil
}

// Touch keeps a run from reading as abandoned.
func (s *Service) Touch(ctx context.Context, actor domain.Actor, reference string) (RunResult, error) {
	return s.change(ctx, actor, reference, nil, func(_ *store.Tx, run *storedRun) error { return run.mayGoOn(actor) })
}

// ChecksReport is the runs of all of a journey's checks, and the content that they left.
type ChecksReport struct {
	Runs []proof.Run `json:"runs"`
	Content
}

// RecordChecks takes them, once and before any other verdict. The run is then of the content that they left.
func (s *Service) RecordChecks(ctx context.Context, actor domain.Actor, reference string, report ChecksReport) (RunResult, error) {
	problem := domain.FirstProblem(report.check(), domain.CheckCount("runs", len(report.Runs), domain.MaxCheckpoints))
	return s.change(ctx, actor, reference, problem, func(tx *store.Tx, run *storedRun) error {
		if err := run.mayGoOn(actor); err != nil {
			return err
		}
		if slices.ContainsFunc(run.Checkpoints, func(c Checkpoint) bool { return !c.IsOpen() }) {
			return domain.Errorf(domain.InvalidTransition, "%s has a verdict already, and its checks come first", run.ID).Next("sinaris evaluator start %s", run.Journey)
		}
		for i := range run.Checkpoints {
			if err := run.Checkpoints[i].prove(tx, report.Runs); err != nil {
				return err
			}
		}
		run.Content = report.Content
		_, err := report.report(ctx, tx)
		if err != nil {
			return err
		}
		return run.tell(ctx, tx, feed.JourneyRunRecorded, "ran the checks in "+run.ID.String()+" of")
	})
}

func (c *Checkpoint) prove(tx *store.Tx, runs []proof.Run) error {
	if c.Judge != document.ByCheck {
		return nil
	}
	i := slices.IndexFunc(runs, func(run proof.Run) bool { return run.Command == c.Check })
	if i < 0 {
		return domain.Errorf(domain.ProofRequired, "no run of the check %.200q is reported", c.Check).
			Next("send one for each check").With(domain.Details{Checks: []string{c.Check}})
	}
	run := runs[i]
	run.Output, run.DurationMS = domain.Tail(domain.Storable(run.Output), domain.MaxOutputBytes), max(run.DurationMS, 0)
	c.Verdict = &Verdict{Passed: run.HasPassed(), Proof: &run, By: tx.Actor.Name(), ByKind: tx.Actor.Kind, At: tx.Now}
	return nil
}

// RecordRequest is the verdict on a checkpoint that no check decides.
type RecordRequest struct {
	Checkpoint  int    `json:"checkpoint" doc:"Its number, from 1."`
	Passed      bool   `json:"passed"`
	Note        string `json:"note,omitempty" doc:"What you did and saw, as Markdown. It is needed unless a file has been attached."`
	Fingerprint string `json:"fingerprint" doc:"Of the content as it is now, which must still be the run's."`
}

// Record judges one checkpoint, once. One that is a person's to judge is refused to an agent.
func (s *Service) Record(ctx context.Context, actor domain.Actor, reference string, request RecordRequest) (RunResult, error) {
	return s.change(ctx, actor, reference, domain.CheckText("note", request.Note, domain.MaxNoteLength), func(tx *store.Tx, run *storedRun) error {
		checkpoint, err := run.checkpoint(request.Checkpoint)
		if err == nil && checkpoint.Judge == document.ByPerson {
			err = actor.Require(domain.SignOff)
		}
		if err != nil {
			return err
		}
		if err := run.mayGoOn(actor); err != nil {
			return err
		}
		if err := run.checkProved(); err != nil {
			return err
		}
		if err := run.checkContent(request.Fingerprint); err != nil {
			return err
		}
		if err := checkpoint.checkNotRejected(actor); err != nil {
			return err
		}
		switch note := domain.Prose(request.Note); {
		case !checkpoint.IsOpen():
			return domain.Errorf(domain.InvalidTransition, "checkpoint %d of %s has been judged, and a verdict stands", checkpoint.Number, run.ID).
				Next("to judge it again, `sinaris evaluator start %s`", run.Journey)
		case note == "" && len(checkpoint.Evidence) == 0:
			return domain.Errorf(domain.EvidenceRequired, "a verdict needs evidence").Next("say what you saw in a note, or attach a file")
		default:
			checkpoint.Verdict = &Verdict{Passed: request.Passed, Note: note, By: actor.Name(), ByKind: actor.Kind, At: tx.Now}
		}
		verb := map[bool]string{true: "passed", false: "failed"}[request.Passed]
		fact := run.fact(feed.JourneyRunRecorded, fmt.Sprintf("%s checkpoint %d in %s of", verb, checkpoint.Number, run.ID))
		fact.IsAudited = actor.Kind == domain.Person
		return feed.Record(ctx, tx, fact)
	})
}

func (r *storedRun) checkpoint(number int) (*Checkpoint, error) {
	if number < 1 || number > len(r.Checkpoints) {
		return nil, domain.Errorf(domain.Invalid, "%s has the checkpoints 1 to %d, and no %d", r.ID, len(r.Checkpoints), number).
			Next("sinaris evaluator show %s", r.ID).With(domain.Details{Field: "checkpoint"})
	}
	return &r.Checkpoints[number-1], nil
}

func (r storedRun) checkProved() error {
	if slices.ContainsFunc(r.Checkpoints, func(c Checkpoint) bool { return c.Judge == document.ByCheck && c.IsOpen() }) {
		return domain.Errorf(domain.ProofRequired, "the checks of %s have not been run", r.ID).Next("`sinaris evaluator start %s` runs them", r.Journey)
	}
	return nil
}

func (r storedRun) checkContent(fingerprint string) error {
	if fingerprint != r.Fingerprint {
		return domain.Errorf(domain.ProofRequired, "the content has changed since %s began, and a run is of one content", r.ID).
			Next("undo that, or start again with `sinaris evaluator start %s`; keep files of evidence in .sinaris/local", r.Journey)
	}
	return nil
}
