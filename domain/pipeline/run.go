// Package pipeline records runs of pipelines, scores their patches and holds those until people have approved.
//
// A run happens on its user's machine, as an agent session. The Hub calls no model and applies nothing.
package pipeline

import (
	"context"
	"encoding/json"
	"math"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/store"
)

// Silence is how long a run may go without a report before it reads as interrupted.
const Silence = 30 * time.Second

// Status is where a run stands.
type Status string

// The statuses.
const (
	Running     Status = "running"
	Interrupted Status = "interrupted"
	Failed      Status = "failed"
	Cancelled   Status = "cancelled"
	// Completed has ended with no patch.
	Completed        Status = "completed"
	AwaitingApproval Status = "awaiting_approval"
	// Ready has a patch that needs no approval.
	Ready      Status = "ready"
	Approved   Status = "approved"
	Rejected   Status = "rejected"
	Applied    Status = "applied"
	RolledBack Status = "rolled_back"

	// proposed is stored for the four that follow from votes.
	proposed Status = "proposed"
)

// Words returns the status as it reads in a sentence.
func (s Status) Words() string {
	return strings.ReplaceAll(string(s), "_", " ")
}

// Summary is a run as lists have it.
type Summary struct {
	ID               domain.PipelineRunID `json:"id"`
	Pipeline         string               `json:"pipeline"`
	Goal             string               `json:"goal"`
	Task             *domain.TaskID       `json:"task_id,omitempty"`
	Status           Status               `json:"status" enum:"running,interrupted,failed,cancelled,completed,awaiting_approval,ready,approved,rejected,applied,rolled_back"` //nolint:lll // A tag cannot wrap.
	RequiresApproval bool                 `json:"requires_approval" doc:"Whether its risk, or a chain, keeps its patch from being applied until people approve."`
	Failure          string               `json:"failure,omitempty"`
	Patch            *Patch               `json:"patch,omitempty"`
	Risk             *Risk                `json:"risk,omitempty"`
	Approval         *approval.Standing   `json:"approval,omitempty" doc:"The votes on its patch."`
	Session          uuid.UUID            `json:"session"`
	Alias            string               `json:"alias"`
	Turn             int32                `json:"turn" doc:"Each report carries it, and each resumption moves it on."`
	CreatedAt        time.Time            `json:"created_at"`
	UpdatedAt        time.Time            `json:"updated_at"`

	stored Status
	author uuid.UUID
}

// Run is all that is recorded of one.
type Run struct {
	Summary
	Steps []Step `json:"steps" nullable:"false"`
	Usage Usage  `json:"usage"`
	Diff  string `json:"diff,omitempty" doc:"The whole patch as a unified diff, with secrets taken out."`
}

// Result is the answer that carries one run.
type Result struct {
	Run      Run             `json:"run"`
	Reopened []domain.TaskID `json:"reopened,omitempty" doc:"After a rollback: the tasks that were done or in review by its patch."`
}

// TakesVotes reports whether a vote could still change anything.
func (r Summary) TakesVotes() bool {
	return r.Status == AwaitingApproval || r.Status == Ready || r.Status == Approved || r.Status == Rejected
}

// IsResumable reports whether it stopped short.
func (r Summary) IsResumable() bool {
	return r.Status == Interrupted || r.Status == Failed || r.Status == Cancelled
}

// Next returns the command that moves it on, or "".
func (r Summary) Next() string {
	switch {
	case r.IsResumable():
		return "sinaris pipeline resume " + r.ID.String()
	case r.Status == AwaitingApproval:
		return "sinaris pipeline approve " + r.ID.String()
	case r.Status == Ready || r.Status == Approved:
		return "sinaris pipeline apply " + r.ID.String()
	}
	return ""
}

// Headline returns the start of its goal.
func (r Summary) Headline() string {
	const mostBytes = 200
	first, _, _ := strings.Cut(r.Goal, "\n")
	return domain.Head(first, mostBytes)
}

// Service carries out the use cases of runs.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// List returns runs, newest first.
func (s *Service) List(ctx context.Context, actor domain.Actor, page domain.Page) (list domain.List[Summary], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	before := int64(math.MaxInt64)
	most, err := page.Open(&before)
	if err != nil {
		return list, err
	}
	tx := s.store.Direct(actor)
	rows, err := tx.PipelineRunListNewest(ctx, actor.Workspace.ID, before, most)
	if err != nil {
		return list, err
	}
	runs, err := summariesOf(ctx, tx, rows...)
	if err != nil {
		return list, err
	}
	return domain.Cut(page, runs, func(r Summary) int64 { return int64(r.ID) })
}

// Show returns one run.
func (s *Service) Show(ctx context.Context, actor domain.Actor, id string) (Result, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Result{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return Get(ctx, tx, id) })
}

// Get is [Service.Show] within a transaction.
func Get(ctx context.Context, tx *store.Tx, id string) (Result, error) {
	summary, err := find(ctx, tx, id)
	if err != nil {
		return Result{}, err
	}
	run := Run{Summary: summary}
	if run.Steps, err = stepsOf(ctx, tx, run.ID); err != nil {
		return Result{}, err
	}
	for i, step := range run.Steps {
		// Whatever ended the run has ended its steps too, though they could not say so.
		if run.Usage = run.Usage.Plus(step.Usage); step.Status == StepRunning && run.Status != Running {
			run.Steps[i].Status = StepPending
		}
	}
	run.Diff, err = tx.PipelineRunGetDiff(ctx, tx.Actor.Workspace.ID, int64(run.ID))
	return Result{Run: run}, err
}

func find(ctx context.Context, tx *store.Tx, id string) (Summary, error) {
	row, err := tx.PipelineRunGet(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.PipelineRunID](id)))
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no run %.100s of a pipeline", id).Next("sinaris pipeline runs")
	}
	if err != nil {
		return Summary{}, err
	}
	runs, err := summariesOf(ctx, tx, row)
	if err != nil {
		return Summary{}, err
	}
	return runs[0], nil
}

func lock(ctx context.Context, tx *store.Tx, id string) (Summary, error) {
	if err := tx.PipelineRunLock(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.PipelineRunID](id))); err != nil {
		return Summary{}, err
	}
	return find(ctx, tx, id)
}

func stepsOf(ctx context.Context, tx *store.Tx, id domain.PipelineRunID) ([]Step, error) {
	rows, err := tx.PipelineStepList(ctx, tx.Actor.Workspace.ID, int64(id))
	steps := make([]Step, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		err = json.Unmarshal(rows[i], &steps[i])
	}
	return steps, err
}

func summariesOf(ctx context.Context, tx *store.Tx, rows ...query.PipelineRunHead) ([]Summary, error) {
	runs := make([]Summary, len(rows))
	for i, row := range rows {
		r := Summary{
			ID: domain.PipelineRunID(row.ID), Pipeline: row.Pipeline, Goal: row.Goal, Task: domain.Optional(domain.TaskID(domain.ValueOr(row.TaskID, 0))),
			Status: Status(row.Status), Failure: row.Failure, Session: row.SessionID, Alias: row.Alias, Turn: row.Turn,
			CreatedAt: row.CreatedAt, UpdatedAt: row.TouchedAt, stored: Status(row.Status), author: row.UserID,
		}
		if r.Status == Running && tx.Now.Sub(row.TouchedAt) > Silence {
			r.Status = Interrupted
		}
		if row.Patch != nil {
			if err := json.Unmarshal(row.Patch, &r.Patch); err != nil {
				return nil, err
			}
			if err := json.Unmarshal(row.Risk, &r.Risk); err != nil {
				return nil, err
			}
		}
		runs[i] = r
	}
	return runs, weigh(ctx, tx, runs)
}
