package task

import (
	"context"
	"strings"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Current refers to the task that the actor's session holds or is reviewing, or else claimed last.
// Any other reference is an id
// (T-12, t-12 or 12), an imported task's external id, or a designed task's KEY or PHASE/KEY.
const Current = "current"

// resolve returns the id that a reference stands for. A well-formed id is not looked up.
func resolve(ctx context.Context, tx *store.Tx, reference string) (domain.TaskID, error) {
	reference = strings.TrimSpace(reference)
	if id, ok := domain.ParseTaskID(reference); ok {
		return id, nil
	}
	if reference == Current {
		return current(ctx, tx)
	}
	if err := domain.RequireText("task id", reference, domain.MaxTitleLength); err != nil {
		return 0, err
	}
	matches, err := tx.TaskFindByExternalID(ctx, reference, tx.Actor.Workspace.ID)
	switch {
	case err != nil:
		return 0, err
	case len(matches) == 0:
		return byKey(ctx, tx, reference)
	case len(matches) > 1:
		return 0, domain.Errorf(domain.Invalid, "%s is the external id of both %s", reference, domain.JoinIDs(domain.TaskIDs(matches), " and ")).
			Next("name the task by its own id")
	}
	return domain.TaskID(matches[0]), nil
}

// byKey returns the task that PHASE/KEY stands for, or a bare key that only one phase has.
func byKey(ctx context.Context, tx *store.Tx, reference string) (domain.TaskID, error) {
	phase, key, hasPhase := strings.Cut(reference, "/")
	if !hasPhase {
		phase, key = "", reference
	}
	rows, err := tx.TaskFindByKey(ctx, tx.Actor.Workspace.ID, domain.Key(key), domain.Key(phase))
	switch {
	case err != nil:
		return 0, err
	case len(rows) == 0:
		return 0, noSuchTask(reference)
	case len(rows) > 1:
		return 0, domain.Errorf(domain.Invalid, "both %s and %s have a task %s", rows[0].PhaseKey, rows[1].PhaseKey, key).
			Next("name its phase too, as in %s/%s", rows[0].PhaseKey, key)
	}
	return domain.TaskID(rows[0].ID), nil
}

// FindForDesign returns the task that a design's reference stands for. A file means the same to every
// session and whatever its own tasks are called, so neither [Current] nor a bare number is an id here.
func FindForDesign(ctx context.Context, tx *store.Tx, reference string) (Summary, error) {
	if _, isID := domain.ParseTaskID(reference); reference == Current || (isID && domain.ParseID[domain.TaskID](reference) == 0) {
		return Summary{}, noSuchTask(reference)
	}
	task, err := Find(ctx, tx, reference)
	return task.Summary, err
}

func current(ctx context.Context, tx *store.Tx) (domain.TaskID, error) {
	none := domain.Errorf(domain.NotFound, "no task was named, and this session has claimed none").
		Next("name one, such as T-12, or run `sinaris task claim`")
	if tx.Actor.Session == nil {
		return 0, none
	}
	own, err := tx.SessionOwnTask(ctx, tx.Actor.Workspace.ID, tx.Actor.Session.ID, OffersReviews(tx.Actor))
	if !db.IsMissing(err) && Status(own.Status) != Open {
		return domain.TaskID(own.ID), err
	}
	id, err := tx.AttemptLatestTask(ctx, tx.Actor.Workspace.ID, tx.Actor.Session.ID)
	if db.IsMissing(err) {
		return 0, none
	}
	return domain.TaskID(id), err
}

// Find returns the task that a reference stands for.
func Find(ctx context.Context, tx *store.Tx, reference string) (Task, error) {
	id, err := resolve(ctx, tx, reference)
	if err != nil {
		return Task{}, err
	}
	return Load(ctx, tx, id)
}

// ResolveExisting is [resolve] for tasks that must exist. It drops repeats.
func ResolveExisting(ctx context.Context, tx *store.Tx, references ...string) ([]domain.TaskID, error) {
	if err := domain.CheckCount("dependencies", len(references), domain.MaxDependencies); err != nil || len(references) == 0 {
		return nil, err
	}
	ids := make([]domain.TaskID, len(references))
	for i, reference := range references {
		var err error
		if ids[i], err = resolve(ctx, tx, reference); err != nil {
			return nil, err
		}
	}
	existing, err := tx.TaskListExisting(ctx, tx.Actor.Workspace.ID, domain.Numbers(ids))
	if err != nil {
		return nil, err
	}
	if missing := domain.Without(ids, domain.TaskIDs(existing)); len(missing) > 0 {
		return nil, noSuchTask(missing[0].String())
	}
	return domain.Distinct(ids), nil
}

// ResolveOptional is [ResolveExisting] for one reference that may be empty, which gives 0.
func ResolveOptional(ctx context.Context, tx *store.Tx, reference string) (domain.TaskID, error) {
	if strings.TrimSpace(reference) == "" {
		return 0, nil
	}
	ids, err := ResolveExisting(ctx, tx, reference)
	if err != nil {
		return 0, err
	}
	return ids[0], nil
}

func noSuchTask(reference string) error {
	return domain.Errorf(domain.NotFound, "this workspace has no task %s", reference).Next("sinaris task list")
}

// Lock returns a task as it stands once no one else is writing it.
func Lock(ctx context.Context, tx *store.Tx, reference string) (Task, error) {
	id, err := resolve(ctx, tx, reference)
	if err != nil {
		return Task{}, err
	}
	if err := tx.TaskLock(ctx, tx.Actor.Workspace.ID, int64(id)); err != nil {
		return Task{}, err
	}
	return Load(ctx, tx, id)
}
