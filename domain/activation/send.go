package activation

import (
	"context"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// MessageRequest is something to tell a session.
type MessageRequest struct {
	Body string `json:"body" doc:"Markdown."`
}

// ResumeRequest asks a session to carry on.
type ResumeRequest struct {
	Message string `json:"message,omitempty" doc:"What to tell it."`
}

// Sent is an event that has been queued, and what keeps its session from being woken for it.
type Sent struct {
	Dispatch  dispatch.Dispatch `json:"dispatch"`
	Obstacles []Obstacle        `json:"obstacles" nullable:"false" doc:"None if its runner will wake it now."`
}

// Message writes in a session's own channel, where its reply belongs too, and queues that entry for it.
func (s *Service) Message(ctx context.Context, actor domain.Actor, name string, request MessageRequest) (Sent, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Sent{}, err
	}
	if err := domain.RequireText("body", request.Body, domain.MaxEntryLength); err != nil {
		return Sent{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Sent, error) {
		session, err := otherAgent(ctx, tx, name)
		if err != nil {
			return Sent{}, err
		}
		written, err := channel.Note(ctx, tx, channel.AddressOf(session.ID), channel.AppendRequest{Body: request.Body}, feed.EntryAppended, "wrote to")
		if err != nil {
			return Sent{}, err
		}
		queued, err := dispatch.QueueEntry(ctx, tx, written)
		if err != nil {
			return Sent{}, err
		}
		return sent(ctx, tx, session, *first(queued, func(d dispatch.Dispatch) bool { return d.Event.Session.ID == session.ID }))
	})
}

// Resume queues a session's own context for it. From a person who may wake it, that also queues again all that has failed.
func (s *Service) Resume(ctx context.Context, actor domain.Actor, name string, request ResumeRequest) (Sent, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Sent{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxTextLength); err != nil {
		return Sent{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Sent, error) { return resume(ctx, tx, name, request) })
}

func resume(ctx context.Context, tx *store.Tx, name string, request ResumeRequest) (Sent, error) {
	session, err := otherAgent(ctx, tx, name)
	if err != nil {
		return Sent{}, err
	}
	if _, err := tx.SessionLock(ctx, session.WorkspaceID, session.ID); err != nil {
		return Sent{}, err
	}
	standing, err := standingOf(ctx, tx, session)
	if err != nil {
		return Sent{}, err
	}
	if tx.Actor.Require(domain.Steer) == nil && standing.callBy(tx.Actor.UserID, false).isAllowed {
		if err := dispatch.RetryFailed(ctx, tx, session.ID); err != nil {
			return Sent{}, err
		}
	}
	held, err := tx.SessionHeldTask(ctx, session.WorkspaceID, session.ID)
	if err != nil && !db.IsMissing(err) {
		return Sent{}, err
	}
	queued, err := dispatch.Queue(ctx, tx, dispatch.Draft{Type: dispatch.ResumeContext, To: session.ID, Task: domain.TaskID(held), Payload: request.Message})
	if err != nil {
		return Sent{}, err
	}
	return sent(ctx, tx, session, *queued)
}

// otherAgent finds a session that the actor can send an event to.
func otherAgent(ctx context.Context, tx *store.Tx, name string) (query.Session, error) {
	session, err := agent.Find(ctx, tx, name)
	switch {
	case err != nil:
	case domain.ActorKind(session.Kind) != domain.Agent:
		err = domain.Errorf(domain.Invalid, "%s is a person's own session, which nothing wakes", session.Alias).
			Next("sinaris entry append @%s --body TEXT", session.Alias)
	case tx.Actor.Session != nil && tx.Actor.Session.ID == session.ID:
		err = domain.Errorf(domain.Invalid, "a session does not wake itself").Next("name another, or leave a `sinaris task note`")
	}
	return session, err
}

func sent(ctx context.Context, tx *store.Tx, session query.Session, d dispatch.Dispatch) (Sent, error) {
	s, err := standingOf(ctx, tx, session)
	if err != nil {
		return Sent{}, err
	}
	obstacles := []Obstacle{}
	if d.State != dispatch.Queued {
		obstacles = obstacle(budgetSpent, "a person runs `sinaris agent resume "+session.Alias+"`", "%s", d.Reason)
	}
	return Sent{d, append(obstacles, s.obstacles(s.queuedCall())...)}, nil
}
