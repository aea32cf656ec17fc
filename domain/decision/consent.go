package decision

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// unasked is the refusal of an act that no person has been asked about yet.
type unasked struct {
	ask     Ask
	refusal *domain.Error
}

func (u *unasked) Error() string { return u.refusal.Error() }
func (u *unasked) Unwrap() error { return u.refusal }

// NeedConsent lets an act go ahead if a person does it, or has allowed it. Each consent serves once.
// The question must spell the act out, since it is also what tells one act from another.
//
// The refusal rolls the caller's transaction back, so the caller then passes it to [AskConsent].
func NeedConsent(ctx context.Context, tx *store.Tx, ask Ask) error {
	if tx.Actor.Require(domain.Consent) == nil {
		return nil
	}
	digest := sha256.Sum256([]byte(ask.Question))
	ask.Kind, ask.act, ask.Question = Consent, hex.EncodeToString(digest[:]), domain.Head(ask.Question, domain.MaxTextLength)
	row, err := tx.DecisionLockOfAct(ctx, tx.Actor.Workspace.ID, ask.act)
	switch {
	case db.IsMissing(err):
		return &unasked{ask, withoutConsent(ask).Next("run it for real, which asks a person")}
	case err != nil:
		return err
	case domain.ValueOr(row.Allowed, false):
		return tx.DecisionSpend(ctx, tx.Actor.Workspace.ID, row.ID)
	}
	return Of(row).refusal()
}

// AskConsent returns err, after asking a person if it is a refusal by [NeedConsent] that no one has been asked about.
func AskConsent(ctx context.Context, s *store.Store, actor domain.Actor, err error) error {
	pending, isUnasked := errors.AsType[*unasked](err)
	if !isUnasked {
		return err
	}
	// The caller's idempotency key is for the act itself.
	asked, err := store.Write(store.WithRequest(ctx, store.Request{}), s, actor, func(tx *store.Tx) (Decision, error) {
		// The counter makes two requests for the same act take turns.
		if err := tx.LockCounter(ctx, "decision"); err != nil {
			return Decision{}, err
		}
		if row, err := tx.DecisionLockOfAct(ctx, actor.Workspace.ID, pending.ask.act); !db.IsMissing(err) {
			return Of(row), err
		}
		return Raise(ctx, tx, pending.ask)
	})
	if err != nil {
		return err
	}
	return asked.refusal()
}

func withoutConsent(ask Ask) *domain.Error {
	return domain.Errorf(domain.ApprovalRequired, "this needs the consent of a person who maintains the workspace, and nothing was changed\n%.2000s", ask.Question)
}

func (d Decision) refusal() error {
	details := domain.Details{Decision: d.ID}
	if d.Allowed != nil && !*d.Allowed {
		return domain.Errorf(domain.ApprovalRequired, "%s refused this in %s: %.2000s", d.AnsweredBy, d.ID, d.Answer).
			Next("go on without it; a maintainer can still do it themselves").With(details)
	}
	return withoutConsent(d.Ask).Next("a person allows it in the Hub or with `%s`; then run this again", d.Command()).With(details)
}
