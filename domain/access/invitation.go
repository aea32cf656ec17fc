package access

import (
	"cmp"
	"context"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/team"
)

// InvitationLifetime is how long a link that sets a password works, if it is not used first.
const InvitationLifetime = 7 * 24 * time.Hour

// JoinPath is where such a link leads, with its secret after it.
const JoinPath = "/join/"

// Invite returns the path of a page at which a user sets their password, once. So it also resets one, and it voids their earlier links.
// Only a Hub admin may name another user.
func (s *Service) Invite(ctx context.Context, actor domain.Actor, reference string) (path string, err error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return "", err
	}
	// The answer is a secret, so it is kept for no repeat.
	return store.Write(store.WithRequest(ctx, store.Request{}), s.store, actor, func(tx *store.Tx) (string, error) {
		user, err := userFor(ctx, tx, reference)
		if err == nil && (user.Service || user.Disabled) {
			err = domain.Errorf(domain.InvalidTransition, "%s cannot sign in: %s", user.Handle(), user.Kind()).Next("sinaris user list")
		}
		if err == nil {
			err = tx.InvitationVoid(ctx, user.ID)
		}
		if err != nil {
			return "", err
		}
		return invite(ctx, tx, user)
	})
}

// InviteFirstAdmin is [Service.Invite] for the Hub's owner. The path is empty once any admin can sign in.
func (s *Service) InviteFirstAdmin(ctx context.Context, actor, owner domain.Actor) (path string, err error) {
	if err := actor.Require(domain.Operate); err != nil {
		return "", err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (string, error) {
		if isSetUp, err := tx.UserHasAdminWhoSignsIn(ctx); err != nil || isSetUp {
			return "", err
		}
		user, err := team.Find(ctx, tx, owner.UserID.String())
		if err != nil {
			return "", err
		}
		return invite(ctx, tx, user)
	})
}

func invite(ctx context.Context, tx *store.Tx, user team.User) (string, error) {
	secret := newSecret("")
	err := tx.InvitationCreate(ctx, Hash(secret), user.ID, tx.Now.Add(InvitationLifetime))
	if err != nil {
		return "", err
	}
	return JoinPath + secret, audit.Record(tx, audit.Act{
		Action: "user.invited", Subject: user.Handle(), Summary: "made a link to set the password of",
	})
}

// Joining is who a person says they are. An email that an admin has given cannot be changed here.
type Joining struct {
	Email, Name, Password string
}

// Invited returns whom a link is for, and leaves it unused, as a preview of it in a chat must.
func (s *Service) Invited(ctx context.Context, secret string) (Joining, error) {
	tx := s.store.Direct(domain.Hub())
	user, err := tx.InvitationGet(ctx, Hash(secret), tx.Now)
	if db.IsMissing(err) {
		err = invalidInvitation()
	}
	return Joining{Email: domain.ValueOr(user.Email, ""), Name: user.Name}, err
}

func invalidInvitation() error {
	return domain.Errorf(domain.Gone, "this link has been used, replaced or left too long").Next("ask a Hub admin for another: `sinaris user invite EMAIL`")
}

// Join uses up a link, and sets its user's password. That signs out every browser of theirs but the one that gets the answer.
func (s *Service) Join(ctx context.Context, secret string, joining Joining) (SignIn, error) {
	invited, err := s.Invited(ctx, secret)
	if err != nil {
		return SignIn{}, err
	}
	email, err := team.CleanEmail(cmp.Or(invited.Email, joining.Email))
	if err != nil {
		return SignIn{}, err
	}
	if err := team.CheckName(joining.Name); err != nil {
		return SignIn{}, err
	}
	if err := checkPassword(joining.Password); err != nil {
		return SignIn{}, err
	}
	hash, err := s.hashPassword(ctx, joining.Password)
	if err != nil {
		return SignIn{}, err
	}
	return store.Write(ctx, s.store, domain.Hub(), func(tx *store.Tx) (SignIn, error) {
		if err := tx.LockUsers(ctx); err != nil {
			return SignIn{}, err
		}
		user, err := tx.InvitationGet(ctx, Hash(secret), tx.Now)
		if db.IsMissing(err) {
			return SignIn{}, invalidInvitation()
		}
		for _, own := range []string{email, domain.OneLine(joining.Name)} {
			if other, missing := team.Find(ctx, tx, own); err == nil && missing == nil && other.ID != user.ID {
				err = domain.Errorf(domain.IDConflict, "another user goes by %s", own).Next("give another")
			}
		}
		if err == nil {
			password := query.UserSetPasswordParams{ID: user.ID, Email: email, Name: domain.OneLine(joining.Name), PasswordHash: hash}
			user, err = team.SetPassword(ctx, tx, password)
		}
		if err != nil {
			return SignIn{}, err
		}
		set := audit.Act{Action: "user.password_set", Subject: email, Summary: "set the password of, and signed in as,"}
		if err := tx.InvitationVoid(ctx, user.ID); err != nil {
			return SignIn{}, err
		}
		if err := tx.PasswordTryForget(ctx, email); err != nil {
			return SignIn{}, err
		}
		return signInOf(user), audit.Record(tx.As(personOf(user)), set)
	})
}
