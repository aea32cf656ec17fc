package agent

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Attach returns the actor as the session that a call names, and renews that session's lease.
//
// The name is an id, an alias, or HOST:ID for a host's own conversation, which is registered on first
// use. Naming an agent's session makes the actor an agent, whatever its token. With no name, a person
// gets their own session if they have one yet, and an agent gets none. Nor does a new conversation of someone who may only read.
func (s *Service) Attach(ctx context.Context, actor domain.Actor, name string) (domain.Actor, error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.Actor{}, err
	}
	if name == "" && actor.Kind == domain.Agent {
		return actor, nil
	}
	tx := s.store.Direct(actor)
	row, err := s.named(ctx, tx, name)
	if db.IsMissing(err) {
		if name != "" {
			actor.Kind = domain.Agent
		}
		return actor, nil
	}
	if err != nil {
		return domain.Actor{}, err
	}
	return s.AttachFound(ctx, actor, row)
}

// AttachFound is [Service.Attach] for a session that has been read already.
func (s *Service) AttachFound(ctx context.Context, actor domain.Actor, row query.Session) (_ domain.Actor, err error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.Actor{}, err
	}
	if err := checkUse(actor, row); err != nil {
		return domain.Actor{}, err
	}
	hasNewToken := actor.TokenID != nil && domain.ValueOr(row.TokenID, uuid.Nil) != *actor.TokenID
	if hasNewToken || renewalIsDue(row.RenewedAt, s.store.Direct(actor).Now, actor.Workspace.Lease) {
		err = s.renew(ctx, ActingAs(actor, row))
	}
	return ActingAs(actor, row), err
}

// renew starts the actor's lease afresh. If it had lapsed, the session's task stops being ready, and the feed says so.
func (s *Service) renew(ctx context.Context, actor domain.Actor) error {
	// The caller's idempotency key is for the act that follows.
	_, err := store.Write(store.WithRequest(ctx, store.Request{}), s.store, actor, func(tx *store.Tx) (bool, error) {
		before, err := tx.SessionLock(ctx, actor.Workspace.ID, actor.Session.ID)
		if err != nil {
			return false, err
		}
		err = Renew(ctx, tx, actor.Session.ID)
		if err != nil || !actor.Workspace.HasLapsed(tx.Now, before) {
			return false, err
		}
		held, err := tx.SessionHeldTask(ctx, actor.Workspace.ID, actor.Session.ID)
		if db.IsMissing(err) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		return true, feed.Record(ctx, tx, feed.Fact{Type: feed.TaskResumed, Task: domain.TaskID(held), Summary: "came back to"})
	})
	return err
}

// Renew starts a session's lease afresh, and notes the token that did so.
func Renew(ctx context.Context, tx *store.Tx, session uuid.UUID) error {
	return tx.SessionRenew(ctx, query.SessionRenewParams{WorkspaceID: tx.Actor.Workspace.ID, ID: session, TokenID: tx.Actor.TokenID, Now: tx.Now})
}

func (s *Service) named(ctx context.Context, tx *store.Tx, name string) (query.Session, error) {
	if name == "" {
		return tx.SessionGetOfPerson(ctx, tx.Actor.Workspace.ID, tx.Actor.UserID)
	}
	parsed := ParseName(name)
	if parsed.ID != nil || parsed.Alias != nil {
		return Find(ctx, tx, name)
	}
	return s.ofConversation(ctx, tx, parsed.Host, parsed.Conversation)
}

// renewalsPerLease spares a chatty session a write on every call.
const renewalsPerLease = 10

func renewalIsDue(renewedAt, now time.Time, lease time.Duration) bool {
	return now.Sub(renewedAt) >= lease/renewalsPerLease
}

func checkUse(actor domain.Actor, session query.Session) error {
	const next = "sinaris agent register --alias NAME"
	if session.UserID != actor.UserID {
		return domain.Errorf(domain.Forbidden, "the session %s belongs to another user", session.Alias).Next(next)
	}
	if domain.ActorKind(session.Kind) == domain.Person && actor.Kind != domain.Person {
		return domain.Errorf(domain.Forbidden, "%s is a person's own session, which an agent cannot use", session.Alias).
			Next("a person leaves --session out; an agent runs `%s`", next)
	}
	return nil
}

// ActingAs returns the actor as a session. It checks nothing.
func ActingAs(actor domain.Actor, session query.Session) domain.Actor {
	actor.Kind = domain.ActorKind(session.Kind)
	actor.Session = &domain.Session{ID: session.ID, Alias: session.Alias, ClaimsFrom: session.ClaimsFrom}
	return actor
}

// Heartbeat starts the actor's lease afresh, however lately it was renewed, and returns its session.
func (s *Service) Heartbeat(ctx context.Context, actor domain.Actor) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	actor, err := s.WithSession(ctx, actor)
	if err != nil {
		return Result{}, err
	}
	if err := s.renew(ctx, actor); err != nil {
		return Result{}, err
	}
	return s.Get(ctx, actor, actor.Session.ID.String())
}
