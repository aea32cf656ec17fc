package access

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
)

// LoginLinkLifetime is how long a sign-in link works, if it is not used first.
const LoginLinkLifetime = time.Hour

// CreateLoginLink returns the path of a page that signs a browser in as the actor, once.
func (s *Service) CreateLoginLink(ctx context.Context, actor domain.Actor) (path string, err error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return "", err
	}
	secret := newSecret("")
	tx := s.store.Direct(actor)
	return "/login/" + secret, tx.LoginLinkCreate(ctx, query.LoginLinkCreateParams{
		SecretHash: Hash(secret), UserID: actor.UserID, TokenID: actor.TokenID, ExpiresAt: tx.Now.Add(LoginLinkLifetime),
	})
}

// RedeemLoginLink uses up a link's secret, and returns the user that it signs in.
func (s *Service) RedeemLoginLink(ctx context.Context, secret string) (SignIn, error) {
	return store.Write(ctx, s.store, domain.Hub(), func(tx *store.Tx) (SignIn, error) {
		var user query.User
		link, err := tx.LoginLinkRedeem(ctx, Hash(secret), tx.Now)
		if err == nil {
			user, err = tx.UserGet(ctx, link.UserID, link.TokenID, tx.Now)
		}
		if db.IsMissing(err) {
			return SignIn{}, domain.Errorf(domain.Unauthenticated, "this sign-in link has been used or has expired").Next("sinaris hub login")
		}
		if err != nil {
			return SignIn{}, err
		}
		signIn := signInOf(user)
		signIn.Token = link.TokenID
		return signIn, audit.Record(tx.As(personOf(user)), audit.Act{Action: "user.signed_in", Summary: "signed in by a link"})
	})
}
