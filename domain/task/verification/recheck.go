package verification

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/markdown"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// quotedOutput is how much of a broken check's output goes into the task that mends it.
const quotedOutput = 600

// Checked is a done task that has checks.
type Checked struct {
	ID     domain.TaskID `json:"id"`
	Title  string        `json:"title"`
	Paths  []string      `json:"paths" nullable:"false"`
	Checks proof.Checks  `json:"checks" nullable:"false"`
	Branch string        `json:"branch,omitempty" doc:"Where it was landed, or else completed."`
	Commit string        `json:"commit,omitempty"`
}

// MendResult is the task that is to make another's checks pass again.
type MendResult struct {
	Task    task.Task `json:"task"`
	Created bool      `json:"created" doc:"False if it was there already."`
}

// ListChecked returns the done tasks that have checks, by id. Their proofs come with no output.
func (s *Service) ListChecked(ctx context.Context, actor domain.Actor, page domain.Page) (domain.List[Checked], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Checked]{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (list domain.List[Checked], err error) {
		var after int64
		limit, err := page.Open(&after)
		if err != nil {
			return list, err
		}
		tasks, err := listChecked(ctx, tx, after, limit)
		if err != nil {
			return list, err
		}
		return domain.Cut(page, tasks, func(t Checked) int64 { return int64(t.ID) })
	})
}

func listChecked(ctx context.Context, tx *store.Tx, after int64, limit int32) ([]Checked, error) {
	rows, err := tx.TaskListDoneWithChecks(ctx, tx.Actor.Workspace.ID, after, limit)
	if err != nil {
		return nil, err
	}
	tasks, commands := make([]Checked, len(rows)), map[domain.TaskID][]string{}
	for i, row := range rows {
		var criteria []task.Criterion
		var change *task.Change
		if err := json.Unmarshal(row.Criteria, &criteria); err != nil {
			return nil, err
		}
		if err := task.Decode(row.Change, &change); err != nil {
			return nil, err
		}
		tasks[i] = Checked{ID: domain.TaskID(row.ID), Title: row.Title, Paths: row.Paths}
		tasks[i].Branch, tasks[i].Commit = domain.ValueOr(change, task.Change{}).Whereabouts()
		commands[tasks[i].ID] = task.Commands(criteria)
	}
	checks, err := proof.Load(ctx, tx, commands)
	for i := range tasks {
		tasks[i].Checks = checks[tasks[i].ID].WithoutOutput()
	}
	return tasks, err
}

// Mend opens a task for a done one whose checks have broken, unless an unfinished one is there already.
// The broken task stays done, so nothing that was built on it is blocked again.
func (s *Service) Mend(ctx context.Context, actor domain.Actor, reference string) (MendResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return MendResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (result MendResult, err error) {
		// The counter makes two rechecks take turns, and comes before any task in the lock order.
		if _, err := task.LockNumbers(ctx, tx); err != nil {
			return result, err
		}
		broken, err := task.Find(ctx, tx, reference)
		if err != nil {
			return result, err
		}
		if broken.Status != task.Done || broken.Proof != task.Broken {
			return result, domain.Errorf(domain.InvalidTransition, "%s is no done task with a check that fails", broken.ID).Next("sinaris recheck")
		}
		id, err := tx.TaskFindRepair(ctx, actor.Workspace.ID, int64(broken.ID))
		if result.Created = db.IsMissing(err); result.Created {
			id, err = createRepair(ctx, tx, broken)
		}
		if err != nil {
			return result, err
		}
		result.Task, err = task.Load(ctx, tx, domain.TaskID(id))
		return result, err
	})
}

func createRepair(ctx context.Context, tx *store.Tx, broken task.Task) (int64, error) {
	checks, err := task.ChecksOf(ctx, tx, broken)
	if err != nil {
		return 0, err
	}
	body := []string{fmt.Sprintf("%s was done, and its checks no longer pass.", broken.ID)}
	for _, check := range checks {
		if last := check.Proof; last != nil && !last.HasPassed() {
			body = append(body, markdown.Fenced("$ "+last.Command+"\n"+domain.Tail(last.Output, quotedOutput)), "It "+last.Outcome()+".")
		}
	}
	unwaived := slices.DeleteFunc(slices.Clone(broken.Criteria), func(c task.Criterion) bool { return c.Check == "" || checks.Of(c.Check).IsWaived() })
	content := task.Content{
		Title: fmt.Sprintf("%.*s", domain.MaxTitleLength, "Mend "+broken.ID.String()+": "+broken.Title), Body: strings.Join(body, "\n\n"),
		Priority: broken.Priority, Criteria: unwaived, Paths: broken.Paths, Labels: broken.Labels,
	}
	id, err := task.InsertUnplanned(ctx, tx, task.Draft{Content: content.Tidied(), Mends: broken.ID})
	if err != nil {
		return 0, err
	}
	return int64(id), feed.Record(ctx, tx, feed.Fact{Type: feed.TaskCreated, Task: id, Summary: "created"})
}
