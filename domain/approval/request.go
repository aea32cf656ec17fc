package approval

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Request asks for the approval of a design or a release. Whoever first asks is its author.
type Request struct {
	ID domain.ApprovalID `json:"id"`
	Matter
	Standing
	Title     string     `json:"title" doc:"What would be done."`
	Diff      string     `json:"diff,omitempty" doc:"How a design would change, as a unified diff. Lists leave it out."`
	AskedBy   string     `json:"asked_by"`
	Asker     *uuid.UUID `json:"asker,omitempty" doc:"The session that is told how it ends."`
	CreatedAt time.Time  `json:"created_at"`

	isCurrent bool
}

// Result is the answer that carries one request.
type Result struct {
	Approval Request `json:"approval"`
}

// Find returns the request for a matter's revision. Its id is 0 if no one has asked, and its chain is not set if no one need.
func Find(ctx context.Context, tx *store.Tx, m Matter) (Request, error) {
	chains, err := ChainsOf(ctx, tx)
	if err != nil || !chains.For(m.Kind).IsSet() {
		return Request{Matter: m}, err
	}
	row, err := tx.ApprovalFind(ctx, query.ApprovalFindParams{WorkspaceID: tx.Actor.Workspace.ID, Kind: string(m.Kind), Subject: m.Subject, Revision: m.Revision})
	if db.IsMissing(err) {
		return Request{Matter: m, Standing: chains.For(m.Kind).standingAfter(nil, nil)}, nil
	}
	if err != nil {
		return Request{}, err
	}
	requests, err := chains.requestsOf(ctx, tx, row)
	return requests[0], err
}

// Holds reports whether the act must wait.
func (r Request) Holds() bool {
	return r.IsUnasked() || (r.Chain.IsSet() && r.Status != Approved)
}

// TakesVotes reports whether a vote could still change anything.
func (r Request) TakesVotes() bool {
	return r.isCurrent && r.Chain.IsSet()
}

// IsUnasked reports whether the act must wait, and no one is being asked about it. Asking again brings its votes back.
func (r Request) IsUnasked() bool {
	return r.Chain.IsSet() && !r.isCurrent
}

// Hint says what to do about a request that holds.
func (r Request) Hint() string {
	if r.Status == Approved {
		return "run this again"
	}
	if r.Status == Rejected {
		return "change it and ask again; whoever rejected it can also still approve " + r.ID.String()
	}
	return "people approve it in the Hub, or with `sinaris approval approve " + r.ID.String() + "`; then run this again"
}

// unasked is the refusal of an act that no one is being asked about.
type unasked struct {
	request Request
	refusal *domain.Error
}

func (u *unasked) Error() string { return u.refusal.Error() }
func (u *unasked) Unwrap() error { return u.refusal }

// Need lets an act go ahead if no chain guards it, or if this revision has passed. describe is called only if people must be asked.
//
// The refusal rolls the caller's transaction back, so the caller then passes it to [AskFor].
func Need(ctx context.Context, tx *store.Tx, m Matter, describe func() (title, diff string)) error {
	request, err := Find(ctx, tx, m)
	if err == nil && request.ID != 0 {
		// This waits for a vote that is being cast, which must then count.
		request, err = get(ctx, tx, request.ID.String(), tx.ApprovalLock)
	}
	switch {
	case err != nil:
		return err
	case request.IsUnasked():
		request.Title, request.Diff = describe()
		refusal := domain.Errorf(domain.ApprovalRequired, "a %s needs the approval of %s", m.Kind, request.Chain).Next("run it for real, which asks them")
		return &unasked{request, refusal}
	case request.Holds():
		return request.refusal()
	}
	return tx.ApprovalRetire(ctx, tx.Actor.Workspace.ID, string(m.Kind), m.Subject)
}

// AskFor returns err, after asking people if it is a refusal by [Need] that they have not been asked about.
func AskFor(ctx context.Context, s *store.Store, actor domain.Actor, err error) error {
	pending, isUnasked := errors.AsType[*unasked](err)
	if !isUnasked {
		return err
	}
	asked, err := Ask(ctx, s, actor, pending.request)
	if err != nil {
		return err
	}
	return asked.refusal()
}

func (r Request) refusal() error {
	return domain.Errorf(domain.ApprovalRequired, "nothing was changed: %s %s", r.ID, r.Words()).Next("%s", r.Hint()).With(domain.Details{Approval: r.ID})
}

// Ask opens a request, which withdraws that for any other revision of its subject. Asking again changes nothing.
func Ask(ctx context.Context, s *store.Store, actor domain.Actor, draft Request) (Request, error) {
	// The caller's idempotency key is for the act itself.
	return store.Write(store.WithRequest(ctx, store.Request{}), s, actor, func(tx *store.Tx) (Request, error) {
		// The counter makes requests take turns.
		if err := tx.LockCounter(ctx, "approval"); err != nil {
			return Request{}, err
		}
		found, err := Find(ctx, tx, draft.Matter)
		if err != nil || !found.IsUnasked() {
			return found, err
		}
		draft.ID = found.ID
		if err := draft.open(ctx, tx); err != nil {
			return Request{}, err
		}
		return Find(ctx, tx, draft.Matter)
	})
}

func (r Request) open(ctx context.Context, tx *store.Tx) (err error) {
	actor := tx.Actor
	params := query.ApprovalSaveParams{
		WorkspaceID: actor.Workspace.ID, ID: int64(r.ID), Kind: string(r.Kind), Subject: r.Subject, Revision: r.Revision, Title: r.Title, Diff: r.Diff,
		AuthorIDs: []uuid.UUID{actor.UserID}, AskedBy: actor.Name(), AskerID: actor.SessionID(), Now: tx.Now,
	}
	if r.ID == 0 {
		params.ID, err = tx.NextNumber(ctx, "approval")
	}
	if err == nil {
		err = tx.ApprovalRetire(ctx, actor.Workspace.ID, params.Kind, r.Subject)
	}
	if err == nil {
		_, err = tx.ApprovalSave(ctx, params)
	}
	if err != nil {
		return err
	}
	data := eventData{Kind: r.Kind, Subject: r.Subject, Revision: r.Revision, Status: Open}
	return feed.Record(ctx, tx, feed.Fact{Type: feed.ApprovalRequested, Subject: domain.ApprovalID(params.ID).String(), Summary: "asked for", Data: data})
}

type eventData struct {
	Kind     Kind   `json:"kind"`
	Subject  string `json:"subject"`
	Revision string `json:"revision"`
	Status   Status `json:"status"`
}

func (c Chains) requestsOf(ctx context.Context, tx *store.Tx, rows ...query.Approval) ([]Request, error) {
	requests := domain.Map(rows, func(row query.Approval) Request {
		return Request{
			ID: domain.ApprovalID(row.ID), Matter: Matter{Kind(row.Kind), row.Subject, row.Revision, row.AuthorIDs},
			Title: row.Title, Diff: row.Diff, AskedBy: row.AskedBy, Asker: row.AskerID, CreatedAt: row.CreatedAt, isCurrent: row.IsCurrent,
		}
	})
	standings, err := c.Weigh(ctx, tx, domain.Map(requests, func(r Request) Matter { return r.Matter })...)
	for i, standing := range standings {
		if standing.Status == Open && !requests[i].isCurrent {
			standing.Status, standing.Needs = Withdrawn, nil
		}
		requests[i].Standing = standing
	}
	return requests, err
}
