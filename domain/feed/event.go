package feed

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
)

// Event is a fact in a workspace's feed.
type Event struct {
	Seq          int64           `json:"seq" doc:"Its place in the workspace's feed: from 1, with no gaps."`
	Type         Type            `json:"type" doc:"Such as task.claimed. New types may appear."`
	TaskID       *domain.TaskID  `json:"task_id"`
	TaskTitle    *string         `json:"task_title" doc:"The task's title when the event was read."`
	Subject      string          `json:"subject,omitempty" doc:"What it is about, if not a task: guide, an id such as PH-1, or # and a channel's handle."`
	SubjectTitle string          `json:"subject_title,omitempty"`
	Actor        Actor           `json:"actor"`
	Summary      string          `json:"summary" doc:"What the actor did, in words that the task's id or the subject can follow."`
	Data         json.RawMessage `json:"data" doc:"An object whose fields depend on the type."`
	At           time.Time       `json:"at"`
}

// Actor is who caused an event.
type Actor struct {
	Kind      domain.ActorKind `json:"kind" enum:"person,agent,system"`
	Name      string           `json:"name"`
	UserID    uuid.UUID        `json:"user_id"`
	SessionID *uuid.UUID       `json:"session_id"`
}

// ActorOf returns an actor as events name it.
func ActorOf(actor domain.Actor) Actor {
	return Actor{Kind: actor.Kind, Name: actor.Name(), UserID: actor.UserID, SessionID: actor.SessionID()}
}

// Fact is an event as its writer knows it.
type Fact struct {
	Type Type
	// Task is zero for a fact about no task.
	Task domain.TaskID
	// Subject is the id of the part of the plan that it is about, if any.
	Subject string
	Summary string
	// Data, if set, is a struct that is stored as JSON.
	Data any
	// IsAudited also puts it in the audit log, where some types always go.
	IsAudited bool
}

func (f Fact) audit(tx *store.Tx) error {
	if !f.IsAudited && !f.Type.isAlwaysAudited() {
		return nil
	}
	if f.Task != 0 {
		f.Subject = f.Task.String()
	}
	return audit.Record(tx, audit.Act{Action: string(f.Type), Subject: f.Subject, Summary: f.Summary, Details: f.Data})
}

// Record adds facts to the feed of the actor's workspace, in order, if the transaction commits.
func Record(ctx context.Context, tx *store.Tx, facts ...Fact) error {
	params := query.OutboxAddParams{WorkspaceID: tx.Actor.Workspace.ID, Now: tx.Now}
	var err error
	if params.Actor, err = json.Marshal(ActorOf(tx.Actor)); err != nil {
		return err
	}
	for _, fact := range facts {
		if fact.Data == nil {
			fact.Data = struct{}{}
		}
		data, err := json.Marshal(fact.Data)
		if err != nil {
			return err
		}
		if err := fact.audit(tx); err != nil {
			return err
		}
		params.Types = append(params.Types, string(fact.Type))
		params.TaskIDs = append(params.TaskIDs, int64(fact.Task))
		params.Subjects = append(params.Subjects, fact.Subject)
		params.Summaries = append(params.Summaries, fact.Summary)
		params.Data = append(params.Data, data)
	}
	return tx.OutboxAdd(ctx, params)
}

func eventsOf[Row query.EventListAfterRow | query.EventListBeforeRow](rows []Row) ([]Event, error) {
	events := make([]Event, len(rows))
	for i := range rows {
		row := query.EventListAfterRow(rows[i])
		events[i] = Event{
			Seq:          row.Event.Seq,
			Type:         Type(row.Event.Type),
			TaskID:       (*domain.TaskID)(row.Event.TaskID),
			TaskTitle:    row.TaskTitle,
			Subject:      domain.ValueOr(row.Event.Subject, ""),
			SubjectTitle: row.SubjectTitle,
			Summary:      row.Event.Summary,
			Data:         row.Event.Data,
			At:           row.Event.At,
		}
		if err := json.Unmarshal(row.Event.Actor, &events[i].Actor); err != nil {
			return nil, err
		}
	}
	return events, nil
}

// Session returns the agent session that the event is about, if any: the one that something was sent to, or else the one that acted.
func (e Event) Session() *uuid.UUID {
	var data struct {
		Session *uuid.UUID `json:"session_id"`
	}
	if json.Unmarshal(e.Data, &data) != nil || (data.Session == nil && e.Actor.Kind == domain.Agent) {
		return e.Actor.SessionID
	}
	return data.Session
}
