package activation

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/workspace"
)

const (
	// LongestWait is that of one call for orders, and so the time between a runner's heartbeats.
	LongestWait = 25 * time.Second
	// lookGap keeps a busy feed from costing each runner a look for every event.
	lookGap = 50 * time.Millisecond
)

// OrdersRequest is a runner's heartbeat, and its wait for something to do.
type OrdersRequest struct {
	Runner  Runner      `json:"runner"`
	Running []uuid.UUID `json:"running,omitempty" maxItems:"500" doc:"Every wake that its machine has begun and not reported."`
	Seen    string      `json:"seen,omitempty" doc:"The digest of its last orders. The call waits, for up to 25 s, until they differ."`
	Single  bool        `json:"single,omitempty" doc:"Whether it may not ask again, and so does not count as connected afterwards."`
	Closing bool        `json:"closing,omitempty" doc:"Whether it begins no more wakes, so that no work should be offered through it."`
}

// Orders are what a runner should do now. They name sessions, and never a command.
type Orders struct {
	Digest      string            `json:"digest"`
	Due         []Conversation    `json:"due,omitempty" doc:"To wake, the longest waiting first."`
	Open        []Conversation    `json:"open,omitempty" doc:"Wanted, but open in a host as far as the Hub knows. Report the end of any that is not."`
	Stop        []uuid.UUID       `json:"stop,omitempty"`
	Transcripts []TranscriptOrder `json:"transcripts,omitempty"`
}

// Conversation is a session, as its runner must find it.
type Conversation struct {
	Session    uuid.UUID  `json:"session"`
	Alias      string     `json:"alias"`
	Host       agent.Host `json:"host"`
	ID         string     `json:"id" doc:"The host's own. A session that is yet to be launched has none."`
	Folder     string     `json:"folder"`
	Transcript string     `json:"transcript"`
	Lapsed     bool       `json:"lapsed"`
	LastWake   *uuid.UUID `json:"last_wake"`
}

func conversationOf(session query.Session) Conversation {
	return Conversation{
		Session: session.ID, Alias: session.Alias, Host: agent.Host(domain.ValueOr(session.Host, "")), ID: domain.ValueOr(session.HostSessionID, ""),
		Folder: session.Folder, Transcript: session.Transcript,
	}
}

func (s standing) conversation() Conversation {
	c := conversationOf(s.session)
	if c.Lapsed = s.hasLapsed(); s.last != nil {
		c.LastWake = &s.last.ID
	}
	return c
}

// Await returns a runner's orders once they differ from those that it has seen, or when the time is up.
func (s *Service) Await(ctx context.Context, actor domain.Actor, request OrdersRequest) (orders Orders, err error) {
	if err := actor.Require(domain.Work); err != nil {
		return orders, err
	}
	if err := request.Runner.check(); err != nil {
		return orders, err
	}
	ctx = store.WithRequest(ctx, store.Request{}) // Asking again does no harm, and must get a new answer.
	if err := s.checkIn(ctx, actor, request); err != nil {
		return orders, err
	}
	err = s.until(ctx, actor, LongestWait, func() (isDone bool, err error) {
		orders, err = s.look(ctx, actor, request)
		return orders.Digest != request.Seen, err
	})
	if ctx.Err() != nil || request.Single {
		// A runner that has hung up has left, though that made the wait fail.
		if leaveErr := request.Runner.leave(ctx, s.store.Direct(actor)); err == nil {
			err = leaveErr
		}
	}
	return orders, err
}

// until calls look at once, and after each change in the workspace, until it is done or patience has run out.
func (s *Service) until(ctx context.Context, actor domain.Actor, patience time.Duration, look func() (isDone bool, err error)) error {
	timeUp := time.After(patience)
	for {
		changed, err := s.feed.NextChange(ctx, actor)
		if err != nil {
			return err
		}
		rested := time.After(lookGap)
		if isDone, err := look(); isDone || err != nil {
			return err
		}
		select {
		case <-changed:
			<-rested
		case <-timeUp:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Service) look(ctx context.Context, actor domain.Actor, request OrdersRequest) (orders Orders, err error) {
	hasWork, err := s.store.Direct(actor).RunnerHasWork(ctx, actor.Workspace.ID, actor.UserID, request.Runner.Machine)
	if err == nil && (hasWork || len(request.Running) > 0) {
		orders, err = store.Write(ctx, s.store, actor, func(tx *store.Tx) (Orders, error) { return request.orders(ctx, tx) })
	}
	if err != nil {
		return orders, err
	}
	encoded, err := json.Marshal(orders)
	digest := sha256.Sum256(encoded)
	orders.Digest = hex.EncodeToString(digest[:12])
	return orders, err
}

func (r OrdersRequest) orders(ctx context.Context, tx *store.Tx) (orders Orders, err error) {
	// The settings may have changed while the call waited.
	settings, err := tx.WorkspaceGetForMember(ctx, tx.Actor.Workspace.ID, tx.Actor.UserID)
	if err != nil {
		return orders, err
	}
	tx.Actor.Workspace = workspace.Entered(settings.Workspace)
	if orders.Stop, err = r.toStop(ctx, tx); err != nil {
		return orders, err
	}
	if orders.Transcripts, err = transcriptOrders(ctx, tx, r.Runner.Machine); err != nil || r.Closing {
		return orders, err
	}
	wanted, err := wantedOn(ctx, tx, r.Runner.Machine)
	if err != nil {
		return orders, err
	}
	var offers offers
	for _, s := range wanted {
		// What may not wake it is no obstacle to an offer.
		call, isQueued := s.queuedCall(), len(s.due()) > 0
		call.isAllowed = true
		if !isQueued && !s.session.AutoClaim {
			continue
		}
		obstacles := s.obstacles(call)
		if len(obstacles) == 0 && !isQueued {
			if isQueued, err = offers.make(ctx, tx, s); err != nil {
				return orders, err
			}
		}
		switch {
		case len(obstacles) == 0 && isQueued:
			orders.Due = append(orders.Due, s.conversation())
		case len(obstacles) == 1 && (obstacles[0].Code == inTurn || obstacles[0].Code == nextTurn):
			orders.Open = append(orders.Open, s.conversation())
		}
	}
	return orders, nil
}

// wantedOn returns the sessions on a machine that have something queued or auto-claim on, once all that is stale has been dropped.
func wantedOn(ctx context.Context, tx *store.Tx, machine string) ([]standing, error) {
	if err := tx.LockWakes(ctx, tx.Actor.Workspace.ID); err != nil {
		return nil, err
	}
	if err := dispatch.Tidy(ctx, tx, nil); err != nil {
		return nil, err
	}
	sessions, err := tx.SessionListWanted(ctx, query.SessionListWantedParams{
		WorkspaceID: tx.Actor.Workspace.ID, UserID: tx.Actor.UserID, Machine: machine, MaxRows: domain.MaxPageSize,
	})
	if err != nil {
		return nil, err
	}
	return standingsOf(ctx, tx, sessions)
}
