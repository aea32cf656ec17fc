package task

import (
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// AcknowledgeRequest accepts a change of design.
type AcknowledgeRequest struct {
	Revision *int32 `json:"revision,omitempty" doc:"The task's revision when the change was read. It is refused if the task has moved on."`
}

// AcknowledgeResult is a task that is no longer flagged.
type AcknowledgeResult struct {
	Task Task   `json:"task"`
	Diff string `json:"diff" doc:"The change that was acknowledged; empty if there was none."`
}

type flagData struct {
	Diff string `json:"diff"`
}

// Acknowledge clears a task's flag. That falls to its owner, or, once it is done or in review, to a person.
func (s *Service) Acknowledge(ctx context.Context, actor domain.Actor, reference string, request AcknowledgeRequest) (AcknowledgeResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return AcknowledgeResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (AcknowledgeResult, error) {
		task, err := Lock(ctx, tx, reference)
		if err != nil || !task.Flagged {
			return AcknowledgeResult{Task: task}, err
		}
		if err := mayAcknowledge(ctx, tx, task.Summary); err != nil {
			return AcknowledgeResult{}, err
		}
		if request.Revision != nil && *request.Revision != task.Revision {
			return AcknowledgeResult{}, CheckUnflagged(ctx, tx, task)
		}
		diff, err := DesignChangeOf(ctx, tx, task)
		if err != nil {
			return AcknowledgeResult{}, err
		}
		if err := SetKnownText(ctx, tx, task.ID, nil); err != nil {
			return AcknowledgeResult{}, err
		}
		if err := tx.AttemptCatchUp(ctx, actor.Workspace.ID, int64(task.ID)); err != nil {
			return AcknowledgeResult{}, err
		}
		task.Flagged = false
		acknowledged := feed.Fact{Type: feed.TaskAcknowledged, Task: task.ID, Summary: "acknowledged the change to", Data: flagData{diff}}
		acknowledged.IsAudited = task.Status == Done
		return AcknowledgeResult{Task: task, Diff: diff}, feed.Record(ctx, tx, acknowledged)
	})
}

func mayAcknowledge(ctx context.Context, tx *store.Tx, task Summary) error {
	switch {
	case task.Status == Done, task.Status == InReview:
		return tx.Actor.Require(domain.SignOff)
	case task.IsOwnedBy(tx.Actor):
		return nil
	}
	return CheckOwner(ctx, tx, task, "acknowledge the change to", nil)
}

// CheckUnflagged refuses to go on with a task whose owner has not seen what it now says.
func CheckUnflagged(ctx context.Context, tx *store.Tx, task Task) error {
	diff, err := DesignChangeOf(ctx, tx, task)
	if err != nil || !task.Flagged {
		return err
	}
	return domain.Errorf(domain.RevisionConflict, "the design of %s changed after it was claimed", task.ID).
		Next("read the difference and adapt the work, then run `sinaris task acknowledge %s --revision %d`", task.ID, task.Revision).
		With(domain.Details{Revision: task.Revision, Diff: diff})
}

// DesignChangeOf returns the difference that a task is flagged with, or "".
func DesignChangeOf(ctx context.Context, tx *store.Tx, task Task) (string, error) {
	if !task.Flagged {
		return "", nil
	}
	known, err := tx.TaskGetKnownText(ctx, tx.Actor.Workspace.ID, int64(task.ID))
	return designDiff(known, ContentOf(task).Text(task.Status, !task.Dropped)), err
}

func designDiff(known, present string) string {
	return domain.UnifiedDiff("as claimed", "as designed now", known, present)
}

// Text writes out the part of a task that its owner works from. A change to it raises a flag.
func (c Content) Text(status Status, isDesigned bool) string {
	lines := []string{"Title: " + c.Title}
	if c.Body != "" {
		lines = append(lines, c.Body)
	}
	if len(c.Paths) > 0 {
		lines = append(lines, "Paths: "+strings.Join(c.Paths, ", "))
	}
	for _, criterion := range c.Criteria {
		lines = append(lines, "Criterion: "+criterion.Text)
		if criterion.Check != "" {
			lines = append(lines, "  Check: "+criterion.Check)
		}
	}
	if !isDesigned && status != Done {
		lines = append(lines, "This task has been dropped from the design.")
	}
	return fmt.Sprintln(strings.Join(lines, "\n"))
}

// SetKnownText flags a task, by keeping the text that its owner worked from. Nil clears the flag.
func SetKnownText(ctx context.Context, tx *store.Tx, id domain.TaskID, text *string) error {
	return tx.TaskSetKnownText(ctx, text, tx.Actor.Workspace.ID, int64(id))
}

// FlagFact is the event of a task that is flagged, because its text has changed from known to present.
func FlagFact(id domain.TaskID, known, present string) feed.Fact {
	return feed.Fact{Type: feed.TaskFlagged, Task: id, Summary: "flagged a change of design on", Data: flagData{Diff: designDiff(known, present)}}
}
