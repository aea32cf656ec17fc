package evaluator

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// Status is where a run stands.
type Status string

// The statuses. An abandoned run is a running one that has not been heard of for a lease, and may still go on.
const (
	Running        Status = "running"
	Passed         Status = "passed"
	Failed         Status = "failed"
	AwaitingReview Status = "awaiting_review"
	Cancelled      Status = "cancelled"
	Abandoned      Status = "abandoned"
)

// Words returns the status as it reads in a sentence.
func (s Status) Words() string {
	return strings.ReplaceAll(string(s), "_", " ")
}

// RunSummary is a run without its checkpoints.
type RunSummary struct {
	ID       domain.RunID     `json:"id"`
	Journey  domain.JourneyID `json:"journey"`
	Title    string           `json:"title" doc:"The journey's."`
	Revision int32            `json:"revision" doc:"The journey's, when it was run."`
	Status   Status           `json:"status" enum:"running,passed,failed,awaiting_review,cancelled,abandoned"`
	Flaky    bool             `json:"flaky" doc:"Whether the same revision has both passed and failed on its content."`
	Content
	Author    string     `json:"author"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at"`
}

// Run is one walk through a journey.
type Run struct {
	RunSummary
	Checkpoints []Checkpoint `json:"checkpoints" nullable:"false"`
}

// Checkpoint is one of a journey's, in one run.
type Checkpoint struct {
	Number int `json:"number" doc:"From 1."`
	document.Checkpoint
	Verdict  *Verdict      `json:"verdict" doc:"Null until it is judged."`
	Doubt    *Verdict      `json:"earlier_failure,omitempty" doc:"While it is open: its latest verdict on the same content, if that was a failure."`
	Evidence []File        `json:"evidence,omitempty"`
	Repair   domain.TaskID `json:"task_id,omitempty" doc:"The task that was opened for its failure."`
}

// Verdict is how a checkpoint was judged.
type Verdict struct {
	Passed bool             `json:"passed"`
	Proof  *proof.Run       `json:"proof,omitempty" doc:"The run of its check."`
	Note   string           `json:"note,omitempty" doc:"What its judge saw, as Markdown."`
	By     string           `json:"by"`
	ByKind domain.ActorKind `json:"by_kind" enum:"person,agent"`
	From   domain.RunID     `json:"from,omitempty" doc:"The earlier run, on the same content, that it is carried over from."`
	At     time.Time        `json:"at"`
}

// RunResult is the answer that carries one run.
type RunResult struct {
	Run     Run   `json:"run"`
	LeaseMS int64 `json:"lease_ms,omitempty" doc:"How long it may go unheard of before it reads as abandoned."`
}

// HasFailed reports whether the checkpoint was judged, and does not hold.
func (c Checkpoint) HasFailed() bool {
	return c.Verdict != nil && !c.Verdict.Passed
}

// IsOpen reports whether the checkpoint has yet to be judged.
func (c Checkpoint) IsOpen() bool {
	return c.Verdict == nil
}

// IsRunning also holds for a run that reads as abandoned.
func (r RunSummary) IsRunning() bool {
	return r.EndedAt == nil
}

// Words says how the run stands, and whether it is flaky.
func (r RunSummary) Words() string {
	if r.Flaky {
		return r.Status.Words() + " (flaky)"
	}
	return r.Status.Words()
}

// Commands returns the run's checks, each once.
func (r Run) Commands() []string {
	return Commands(domain.Map(r.Checkpoints, func(c Checkpoint) document.Checkpoint { return c.Checkpoint }))
}

func summaryOf(tx *store.Tx, row query.JourneyRunSummary) RunSummary {
	run := RunSummary{
		ID: domain.RunID(row.ID), Journey: domain.JourneyID(row.JourneyID), Title: row.Title, Revision: row.Revision, Status: Status(row.Status),
		Flaky: row.Flaky, Content: Content{row.Fingerprint, row.Commit, row.Branch, row.IsDirty}, Author: row.Author, StartedAt: row.StartedAt, EndedAt: row.EndedAt,
	}
	if run.Status == Running && tx.Actor.Workspace.HasLapsed(tx.Now, row.TouchedAt) {
		run.Status = Abandoned
	}
	return run
}

// storedRun is a run with who may go on with it.
type storedRun struct {
	Run
	user    uuid.UUID
	session *uuid.UUID
}

// readRun is [findRun] without evidence and tasks.
func readRun(ctx context.Context, tx *store.Tx, reference string) (run storedRun, err error) {
	workspace := tx.Actor.Workspace.ID
	row, err := tx.RunGet(ctx, workspace, int64(domain.ParseID[domain.RunID](reference)))
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no run %.100s", reference).Next("name one such as R-3, from `sinaris evaluator runs`")
	}
	if err != nil {
		return run, err
	}
	summary := row.JourneyRunSummary
	run = storedRun{Run: Run{RunSummary: summaryOf(tx, summary)}, user: summary.UserID, session: summary.SessionID}
	err = json.Unmarshal(row.Checkpoints, &run.Checkpoints)
	return run, err
}

func findRun(ctx context.Context, tx *store.Tx, reference string) (storedRun, error) {
	run, err := readRun(ctx, tx, reference)
	if err != nil {
		return run, err
	}
	if err := run.findDoubts(ctx, tx); err != nil {
		return run, err
	}
	if err := run.findEvidence(ctx, tx); err != nil || !slices.ContainsFunc(run.Checkpoints, Checkpoint.HasFailed) {
		return run, err
	}
	err = run.findRepairs(ctx, tx)
	return run, err
}

// LoadRun returns a run inside another use case.
func LoadRun(ctx context.Context, tx *store.Tx, id domain.RunID) (Run, error) {
	run, err := findRun(ctx, tx, id.String())
	return run.Run, err
}

// ShowRun returns a run with its checkpoints.
func (s *Service) ShowRun(ctx context.Context, actor domain.Actor, reference string) (RunResult, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (RunResult, error) {
		run, err := findRun(ctx, tx, reference)
		return RunResult{Run: run.Run}, err
	})
}

// RunsRequest selects runs.
type RunsRequest struct {
	domain.Page
	Journey string `query:"journey" doc:"Only this journey's."`
}

// Runs lists them, newest first.
func (s *Service) Runs(ctx context.Context, actor domain.Actor, request RunsRequest) (list domain.List[RunSummary], err error) {
	return read(ctx, s, actor, func(tx *store.Tx) (domain.List[RunSummary], error) {
		params := query.RunListParams{WorkspaceID: actor.Workspace.ID, Before: math.MaxInt64}
		if params.MaxRows, err = request.Open(&params.Before); err != nil {
			return list, err
		}
		if request.Journey != "" {
			journey, err := findJourney(ctx, tx, request.Journey)
			if err != nil {
				return list, err
			}
			params.JourneyID = new(int64(journey.ID))
		}
		rows, err := tx.RunList(ctx, params)
		if err != nil {
			return list, err
		}
		runs := domain.Map(rows, func(row query.JourneyRunSummary) RunSummary { return summaryOf(tx, row) })
		return domain.Cut(request.Page, runs, func(run RunSummary) int64 { return int64(run.ID) })
	})
}
