package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// longestQueue is how many messages from one user and their agents may wait for one session.
const longestQueue = 100

// Draft is an event as the use case that causes it knows it.
type Draft struct {
	Type    Type
	To      uuid.UUID
	Task    domain.TaskID
	Payload string
	Facts   Facts
	// NeedsTask makes it stale once the task is no longer the session's.
	NeedsTask bool
	// Answers says that it settles the session's own question.
	Answers bool

	reader *uuid.UUID
}

// Queue stores an event from the transaction's actor. It returns nil if there is no one to tell:
// the session is a person's or the actor's own, or has been sent that entry already.
func Queue(ctx context.Context, tx *store.Tx, draft Draft) (queued *Dispatch, err error) {
	session, err := tx.SessionGet(ctx, tx.Actor.Workspace.ID, draft.To)
	if isOwn := tx.Actor.Session != nil && tx.Actor.Session.ID == draft.To; err != nil || isOwn || domain.ActorKind(session.Kind) != domain.Agent {
		return nil, err
	}
	params, err := draft.params(tx)
	if err != nil {
		return nil, err
	}
	if params.CauseID, params.Depth, err = draft.cause(ctx, tx); err != nil {
		return nil, err
	}
	mayWork, err := tx.SessionMayWork(ctx, params.WorkspaceID, draft.To)
	if err != nil {
		return nil, err
	}
	waiting, err := tx.DispatchCountFrom(ctx, params.WorkspaceID, draft.To, tx.Actor.UserID)
	switch limit := tx.Actor.Workspace.Budget.WakeDepth; {
	case err != nil:
		return nil, err
	case !mayWork:
		params.State, params.Reason = string(Dropped), "its user may no longer work here"
	case waiting >= longestQueue && !draft.NeedsTask && !draft.Answers:
		params.State, params.Reason = string(Dropped), fmt.Sprintf("%d from the same user wait already", waiting)
	case limit > 0 && params.Depth > limit:
		params.State, params.Reason = string(Failed), fmt.Sprintf("%d agents in a row led to it, and wake_depth is %d", params.Depth, limit)
	}
	if created, err := tx.DispatchCreate(ctx, params); err != nil || created == 0 {
		return nil, err
	}
	d, err := Get(ctx, tx, params.ID)
	if err != nil {
		return nil, err
	}
	return &d, feed.Record(ctx, tx, d.fact())
}

func (d Draft) params(tx *store.Tx) (query.DispatchCreateParams, error) {
	actor := tx.Actor
	facts, factsErr := json.Marshal(d.Facts)
	source, sourceErr := json.Marshal(Source{actor.Kind, actor.Name()})
	params := query.DispatchCreateParams{
		WorkspaceID: actor.Workspace.ID, ID: domain.NewID(), EventID: domain.NewID(), SessionID: d.To, Type: string(d.Type),
		TaskID: domain.Optional(int64(d.Task)), NeedsTask: d.NeedsTask, ReaderID: d.reader, Payload: domain.Prose(d.Payload), Facts: facts, Source: source,
		UserID: domain.Optional(actor.UserID), ByPerson: actor.Kind == domain.Person, IsAnswer: d.Answers, Launches: d.Facts.Launched,
		State: string(Queued), Now: tx.Now,
	}
	if d.Facts.Entry != nil {
		params.EntryID = &d.Facts.Entry.ID
	}
	return params, errors.Join(factsErr, sourceErr)
}

// cause returns the wake that led to the event, if one did, and the event's depth.
// That is the wake which the actor is running in; or, for an offer of work, the one in which the task was made.
func (d Draft) cause(ctx context.Context, tx *store.Tx) (cause *uuid.UUID, depth int32, err error) {
	var wake query.Wake
	switch actor := tx.Actor; {
	case d.Type == AutoClaimAvailable:
		wake, err = tx.WakeGetOfTask(ctx, actor.Workspace.ID, int64(d.Task))
	case actor.Kind != domain.Agent:
		return nil, 0, nil
	case actor.Session == nil:
		return nil, 1, nil
	default:
		depth = 1
		wake, err = tx.WakeGetAround(ctx, actor.Session.ID, actor.Workspace.ID)
	}
	if db.IsMissing(err) {
		return nil, depth, nil
	}
	return &wake.ID, wake.Depth + 1, err
}

// ForEntry queues a message for each session that an entry is addressed to, itself or through a role that it holds.
func ForEntry(ctx context.Context, tx *store.Tx, addressed channel.Addressed) error {
	_, err := QueueEntry(ctx, tx, addressed)
	return err
}

// QueueEntry is [ForEntry], and returns what it queued.
func QueueEntry(ctx context.Context, tx *store.Tx, addressed channel.Addressed) (queued []Dispatch, err error) {
	if len(addressed.To) == 0 {
		return nil, nil
	}
	readers, err := tx.ParticipantListSessions(ctx, tx.Actor.Workspace.ID, addressed.To)
	if err != nil {
		return nil, err
	}
	place := &EntryPlace{addressed.Entry.ID, addressed.Entry.ChannelID, addressed.Handle, addressed.Entry.Seq}
	for _, reader := range readers {
		d, err := Queue(ctx, tx, Draft{Type: MessageReceived, To: reader.SessionID, Task: addressed.Task, Facts: Facts{Entry: place}, reader: &reader.ID})
		if err != nil {
			return nil, err
		}
		if d != nil {
			queued = append(queued, *d)
		}
	}
	return queued, nil
}

// RetryFailed queues again every dispatch to a session that has failed.
func RetryFailed(ctx context.Context, tx *store.Tx, session uuid.UUID) error {
	return tx.DispatchRetryFailed(ctx, tx.Now, tx.Actor.Workspace.ID, session)
}
