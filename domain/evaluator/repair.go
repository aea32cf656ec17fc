package evaluator

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// Repairs is a run whose failed checkpoints each have a task.
type Repairs struct {
	Run    Run             `json:"run"`
	Opened []domain.TaskID `json:"opened" nullable:"false" doc:"The tasks that are new."`
}

// identity is the same for a checkpoint from run to run, and through revisions that keep what it asks.
func (c Checkpoint) identity() string {
	digest := sha256.Sum256([]byte(cmp.Or(c.Check, domain.OneLine(c.Text))))
	return hex.EncodeToString(digest[:])
}

func (r *storedRun) findRepairs(ctx context.Context, tx *store.Tx) error {
	repairs, err := tx.RepairList(ctx, tx.Actor.Workspace.ID, int64(r.Journey), r.StartedAt)
	for _, repair := range repairs {
		for i, checkpoint := range r.Checkpoints {
			if checkpoint.HasFailed() && checkpoint.identity() == repair.Checkpoint {
				r.Checkpoints[i].Repair = domain.TaskID(repair.TaskID)
			}
		}
	}
	return err
}

// NeedsRepair reports whether the checkpoint has failed, and has no task.
func (c Checkpoint) NeedsRepair() bool {
	return c.HasFailed() && c.Repair == 0
}

// OpenTasks opens a task for each failed checkpoint of a run, unless an earlier failure has one that was not done before this run.
func (s *Service) OpenTasks(ctx context.Context, actor domain.Actor, reference string) (Repairs, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Repairs{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Repairs, error) {
		// Taking the counter first has two callers for one failure take turns.
		if _, err := task.LockNumbers(ctx, tx); err != nil {
			return Repairs{}, err
		}
		run, err := findRun(ctx, tx, reference)
		if err == nil && !slices.ContainsFunc(run.Checkpoints, Checkpoint.HasFailed) {
			err = domain.Errorf(domain.InvalidTransition, "no checkpoint of %s has failed", run.ID).Next("sinaris evaluator show %s", run.ID)
		}
		opened := []domain.TaskID{}
		for i := 0; i < len(run.Checkpoints) && err == nil; i++ {
			if run.Checkpoints[i].NeedsRepair() {
				err = run.openTask(ctx, tx, run.Checkpoints[i])
				opened = append(opened, run.Checkpoints[i].Repair)
			}
		}
		return Repairs{run.Run, opened}, err
	})
}

func (r *storedRun) openTask(ctx context.Context, tx *store.Tx, c Checkpoint) error {
	headline, _, _ := strings.Cut(c.Text, "\n")
	added, err := task.Add(ctx, tx, task.CreateRequest{
		Title: fmt.Sprintf("%.*s", domain.MaxTitleLength, "Mend "+r.Journey.String()+": "+headline), Body: r.account(c),
		Priority: new(int32(1)), Criteria: []task.Criterion{{Text: c.Text, Check: c.Check}},
	})
	if err != nil {
		return err
	}
	params := query.RepairSaveParams{WorkspaceID: tx.Actor.Workspace.ID, JourneyID: int64(r.Journey), Checkpoint: c.identity(), TaskID: int64(added.Task.ID)}
	if err := tx.RepairSave(ctx, params); err != nil {
		return err
	}
	return r.findRepairs(ctx, tx)
}

// account says how a checkpoint failed, with all its evidence.
func (r storedRun) account(c Checkpoint) string {
	parts := []string{fmt.Sprintf("Checkpoint %d of the journey %s, %s, failed in %s, on %s.",
		c.Number, r.Journey, markdown.Plain(r.Title), r.ID, markdown.Plain(r.Where()))}
	if run := c.Verdict.Proof; run != nil {
		parts = append(parts, markdown.Fenced("$ "+run.Command+"\n"+run.Output), "It "+run.Outcome()+".")
	}
	if c.Verdict.Note != "" {
		parts = append(parts, markdown.Plain(c.Verdict.By)+" wrote:", markdown.Quoted(c.Verdict.Note))
	}
	for _, file := range c.Evidence {
		parts = append(parts, fmt.Sprintf("- %s: `sinaris evaluator evidence %s`", markdown.Plain(file.Name), file.ID))
	}
	return domain.Head(strings.Join(parts, "\n\n"), domain.MaxTextLength)
}
