package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// ReportRequest says how some steps stand. With none, it only says that the run is alive.
type ReportRequest struct {
	Turn  int32  `json:"turn"`
	Steps []Step `json:"steps,omitempty" doc:"Each replaces that of its key, or is added."`
}

// ReportResult tells a run whether to go on.
type ReportResult struct {
	Cancelled bool `json:"cancelled"`
}

// Report saves steps. A run that was cancelled may still say what they have spent.
func (s *Service) Report(ctx context.Context, actor domain.Actor, id string, request ReportRequest) (ReportResult, error) {
	return change(ctx, s, actor, id, func(tx *store.Tx, run Summary) (ReportResult, error) {
		if err := run.checkTurn(actor, request.Turn); err != nil {
			return ReportResult{}, err
		}
		if run.stored != Running && run.stored != Cancelled {
			return ReportResult{}, run.refuse("take more steps")
		}
		result := ReportResult{Cancelled: run.stored == Cancelled}
		if err := run.save(ctx, tx, run.stored); err != nil || len(request.Steps) == 0 {
			return result, err
		}
		if err := run.saveSteps(ctx, tx, request.Steps); err != nil {
			return result, err
		}
		summary := "has " + request.Steps[0].Key + " " + string(request.Steps[0].Status) + " in"
		return result, feed.Record(ctx, tx, feed.Fact{Type: feed.PipelineStep, Subject: run.ID.String(), Summary: summary})
	})
}

func (r Summary) saveSteps(ctx context.Context, tx *store.Tx, changed []Step) error {
	steps, err := stepsOf(ctx, tx, r.ID)
	if err != nil {
		return err
	}
	if err := domain.CheckCount("steps", len(changed), domain.MaxSteps); err != nil {
		return err
	}
	positions, spent := make([]int, len(changed)), Usage{}
	for i, step := range changed {
		if positions[i] = slices.IndexFunc(steps, func(old Step) bool { return old.Key == step.Key }); positions[i] < 0 {
			positions[i], steps = len(steps), append(steps, Step{})
		}
		old := steps[positions[i]].Usage
		spent, steps[positions[i]] = spent.Plus(step.Usage).Plus(Usage{-old.InputTokens, -old.OutputTokens, -old.CostUSD}), step
	}
	err = CheckGraph(steps)
	for i := 0; i < len(changed) && err == nil; i++ {
		params := query.PipelineStepSaveParams{WorkspaceID: tx.Actor.Workspace.ID, RunID: int64(r.ID), Key: changed[i].Key}
		params.Position = int32(positions[i]) //nolint:gosec // There are few.
		if params.Step, err = storable("step", changed[i]); err == nil {
			err = tx.PipelineStepSave(ctx, params)
		}
	}
	if err != nil || spent.Tokens() <= 0 {
		return err
	}
	usage := activation.Usage{Input: max(spent.InputTokens, 0), Output: max(spent.OutputTokens, 0), Cost: max(spent.CostUSD, 0)}
	return activation.AddUsage(ctx, tx, activation.Spender{Session: r.Session, Task: domain.ValueOr(r.Task, 0)}, usage)
}

// storable returns a value as JSON that Postgres takes, which is none with a NUL.
func storable(field string, value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if bytes.Contains(bytes.ReplaceAll(encoded, []byte(`\\`), nil), []byte(`\u0000`)) {
		return nil, domain.CheckText(field, "\x00", 1)
	}
	if err != nil {
		return encoded, err
	}
	return encoded, domain.CheckText(field, string(encoded), domain.MaxStepBytes)
}

// FinishRequest ends a run: with a failure, with a patch, or with neither.
type FinishRequest struct {
	Turn    int32  `json:"turn"`
	Failure string `json:"failure,omitempty"`
	Patch   *Patch `json:"patch,omitempty"`
	Diff    string `json:"diff,omitempty" doc:"The whole patch, in up to 256 KiB."`
}

func (r FinishRequest) check() error {
	problem := domain.FirstProblem(
		domain.CheckText("failure", r.Failure, domain.MaxNoteLength),
		domain.CheckText("diff", r.Diff, domain.MaxDiffBytes),
	)
	if problem != nil || r.Patch == nil {
		return problem
	}
	if err := domain.RequireText("diff", r.Diff, domain.MaxDiffBytes); err != nil {
		return err
	}
	if err := domain.RequireText("digest", r.Patch.Digest, domain.MaxNameLength); err != nil {
		return err
	}
	return domain.CheckCount("files", len(r.Patch.Files), domain.MaxChangedFiles)
}

// Finish ends a run. A patch is scored here, and can never be changed again.
func (s *Service) Finish(ctx context.Context, actor domain.Actor, id string, request FinishRequest) (Result, error) {
	return change(ctx, s, actor, id, func(tx *store.Tx, run Summary) (Result, error) {
		switch err := domain.FirstProblem(run.checkTurn(actor, request.Turn), request.check()); {
		case err != nil:
			return Result{}, err
		case run.stored != Running:
			return Result{}, run.refuse("be finished")
		case request.Failure == "" && request.Patch != nil:
			return run.propose(ctx, tx, request)
		}
		status, event, summary := Completed, feed.PipelineCompleted, "completed"
		if run.Failure = request.Failure; run.Failure != "" {
			status, event, summary = Failed, feed.PipelineFailed, "could not finish"
		}
		if err := run.save(ctx, tx, status); err != nil {
			return Result{}, err
		}
		return run.tell(ctx, tx, event, summary)
	})
}

func (r Summary) propose(ctx context.Context, tx *store.Tx, request FinishRequest) (Result, error) {
	steps, err := stepsOf(ctx, tx, r.ID)
	var detail task.Detail
	if err == nil && r.Task != nil {
		detail, err = task.DetailOf(ctx, tx, r.Task.String())
	}
	if err != nil {
		return Result{}, err
	}
	patch, err := storable("patch", request.Patch)
	if err != nil {
		return Result{}, err
	}
	risk, err := storable("patch", Assess(*request.Patch, steps, detail.Task.Paths))
	if err != nil {
		return Result{}, err
	}
	params := query.PipelineRunProposeParams{WorkspaceID: tx.Actor.Workspace.ID, ID: int64(r.ID), Patch: patch, Diff: request.Diff, Risk: risk, Now: tx.Now}
	if err := tx.PipelineRunPropose(ctx, params); err != nil {
		return Result{}, err
	}
	return r.tell(ctx, tx, feed.PipelineProposed, "has a patch for")
}
