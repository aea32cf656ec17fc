package task

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Drafters names, for each part of a task that an agent wrote and no person has approved, that agent.
// A part is a check, a criterion's words, the paths as a whole, one of them, or the task's place in the plan.
// One that is absent is someone else's to every agent.
type Drafters map[string]uuid.UUID

const (
	pathsPart = "paths"
	placePart = "place"
)

// anyWorker is the drafter of a path that an agent has added to a task which has been taken. Its worker may have had that done.
var anyWorker = uuid.Max

func checkPart(command string) string { return "check " + command }
func globPart(glob string) string     { return "glob " + glob }
func wordsPart(text string) string    { return "words " + text }

// DrafterOf tells an agent from others: by its session, or without one by its token. It is [uuid.Nil] for anyone but an agent.
func DrafterOf(actor domain.Actor) uuid.UUID {
	if actor.Kind != domain.Agent {
		return uuid.Nil
	}
	return *cmp.Or(actor.SessionID(), actor.TokenID, &actor.UserID)
}

// DraftersOf returns those of some tasks.
func DraftersOf(ctx context.Context, tx *store.Tx, ids ...domain.TaskID) (map[domain.TaskID]Drafters, error) {
	rows, err := tx.TaskListDrafters(ctx, tx.Actor.Workspace.ID, domain.Numbers(ids))
	if err != nil {
		return nil, err
	}
	all := map[domain.TaskID]Drafters{}
	for _, row := range rows {
		var drafters Drafters
		if err := json.Unmarshal(row.Drafters, &drafters); err != nil {
			return nil, err
		}
		all[domain.TaskID(row.ID)] = drafters
	}
	return all, nil
}

// GivenPaths returns those of a task's paths that were chosen for whoever works on it:
// by a person, or before its first claim by an agent that has made no attempt.
func GivenPaths(ctx context.Context, tx *store.Tx, task Task) ([]string, error) {
	if len(task.Paths) == 0 {
		return nil, nil
	}
	drafters, err := DraftersOf(ctx, tx, task.ID)
	if err != nil || len(drafters[task.ID]) == 0 {
		return task.Paths, err
	}
	attempts, err := AttemptsOf(ctx, tx, task.ID, ShownRelatives)
	workers := append(domain.Map(attempts, func(a Attempt) uuid.UUID { return a.Session }), anyWorker, domain.ValueOr(tx.Actor.TokenID, anyWorker))
	return slices.DeleteFunc(slices.Clone(task.Paths), func(glob string) bool { return slices.Contains(workers, drafters[task.ID][globPart(glob)]) }), err
}

// EndDraft makes all of some tasks someone else's to every agent, as when a person has approved them. The caller holds their rows.
func EndDraft(ctx context.Context, tx *store.Tx, ids ...domain.TaskID) error {
	return tx.TaskClearDrafters(ctx, tx.Actor.Workspace.ID, domain.Numbers(ids))
}

// DraftedBy returns the drafters of a new task.
func DraftedBy(writer uuid.UUID, c Content) Drafters {
	return Drafters{placePart: writer}.After(writer, Content{}, c)
}

// After returns the drafters once a writer has edited the task. The writer gains only what is new, so no edit makes another's part its own.
// A part that two have written is neither's.
func (d Drafters) After(writer uuid.UUID, before, after Content) Drafters {
	next := Drafters{pathsPart: d[pathsPart], placePart: d[placePart]}
	if len(before.Paths) == 0 {
		next[pathsPart] = writer
	} else if !slices.Equal(before.Paths, after.Paths) && d[pathsPart] != writer {
		delete(next, pathsPart)
	}
	for _, glob := range after.Paths {
		if next[globPart(glob)] = d[globPart(glob)]; !slices.Contains(before.Paths, glob) {
			next[globPart(glob)] = writer
		}
	}
	existed := map[string]bool{}
	for _, c := range before.Criteria {
		existed[checkPart(c.Check)], existed[wordsPart(c.Text)] = c.Check != "", true
	}
	for _, c := range after.Criteria {
		next[checkPart(c.Check)], next[wordsPart(c.Text)] = d[checkPart(c.Check)], d[wordsPart(c.Text)]
	}
	for _, c := range domain.Without(after.Criteria, before.Criteria) {
		check, words := checkPart(c.Check), wordsPart(c.Text)
		isOwnCheck := !existed[check] || d[check] == writer
		// New words for another's check may stand in for that writer's.
		isOwnWords := d[words] == writer || (!existed[words] && isOwnCheck)
		next[check], next[words] = uuid.Nil, uuid.Nil
		if isOwnCheck {
			next[check] = writer
		}
		if isOwnWords {
			next[words] = writer
		}
	}
	maps.DeleteFunc(next, func(part string, drafter uuid.UUID) bool { return drafter == uuid.Nil || part == checkPart("") })
	return next
}

// column returns them as they are stored.
func (d Drafters) column() []byte {
	if len(d) == 0 {
		return nil
	}
	return encode(&d)
}
