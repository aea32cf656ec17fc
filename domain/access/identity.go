package access

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/team"
)

// Identity is what an identity provider has vouched for. The issuer and the subject are who it is; an address can change hands.
type Identity struct {
	Issuer     string `json:"issuer"`
	Subject    string `json:"subject"`
	Email      string `json:"email"`
	IsVerified bool   `json:"email_verified"`
}

// Arrival is someone who comes back from the provider.
type Arrival struct {
	Identity
	// Invitation, if set, is the secret of the link that they set out from.
	Invitation string
	// Domains are those whose people need no invitation.
	Domains []string
}

// SignInWithIdentity signs in the user whose identity it is. One that is new becomes that of the invited user; or, by a verified
// address, that of a user who has no way in yet, or of a new user from an allowed domain.
func (s *Service) SignInWithIdentity(ctx context.Context, arrival Arrival) (SignIn, error) {
	if err := domain.RequireText("subject", arrival.Subject, domain.MaxTitleLength); err != nil {
		return SignIn{}, err
	}
	if err := domain.CheckText("email", arrival.Email, domain.MaxTitleLength); err != nil {
		return SignIn{}, err
	}
	return store.Write(ctx, s.store, domain.Hub(), func(tx *store.Tx) (SignIn, error) {
		if err := tx.LockUsers(ctx); err != nil {
			return SignIn{}, err
		}
		user, err := tx.UserGetByIdentity(ctx, arrival.Issuer, arrival.Subject)
		switch isNew := db.IsMissing(err); {
		case err != nil && !isNew:
		case arrival.Invitation != "":
			user, err = arrival.accept(ctx, tx, user)
		case isNew:
			user, err = arrival.admit(ctx, tx)
		}
		if err == nil && user.IsDisabled {
			err = signInRefused("this account is disabled")
		}
		if err != nil {
			return SignIn{}, err
		}
		act := audit.Act{Action: "user.signed_in", Summary: "signed in by single sign-on", Details: arrival.Identity}
		return signInOf(user), audit.Record(tx.As(personOf(user)), act)
	})
}

// accept uses up an invitation. known is the user who has the identity already, if any.
func (a Arrival) accept(ctx context.Context, tx *store.Tx, known query.User) (query.User, error) {
	user, err := tx.InvitationGet(ctx, Hash(a.Invitation), tx.Now)
	switch {
	case db.IsMissing(err):
		return user, invalidInvitation()
	case err != nil:
		return user, err
	case known.Name != "" && known.ID != user.ID:
		return user, domain.Errorf(domain.IDConflict, "that account signs in as %s here, and this link is for another user", known.Name).
			Next("use another account at the provider, or set a password")
	}
	if err := tx.InvitationVoid(ctx, user.ID); err != nil {
		return user, err
	}
	return a.link(ctx, tx, user)
}

func (a Arrival) admit(ctx context.Context, tx *store.Tx) (user query.User, err error) {
	email := a.verifiedEmail()
	if email == "" {
		return user, signInRefused("the provider has not verified an email address for this account")
	}
	switch user, err = tx.UserGetByEmail(ctx, email); {
	case db.IsMissing(err) && slices.Contains(a.Domains, email[strings.LastIndex(email, "@")+1:]):
		created, err := team.Create(ctx, tx, team.UserRequest{Email: email})
		if err != nil {
			return user, err
		}
		user.ID = created.ID
	case db.IsMissing(err):
		return user, signInRefused("this Hub has no user " + email)
	case err != nil:
		return user, err
	case user.PasswordHash != nil || user.OIDCSubject != nil || user.IsService:
		return user, signInRefused(email + " signs in another way here")
	}
	return a.link(ctx, tx, user)
}

// verifiedEmail takes ASCII alone, since other letters can become someone else's in lower case.
func (a Arrival) verifiedEmail() string {
	if email, err := team.CleanEmail(a.Email); err == nil && a.IsVerified && utf8.RuneCountInString(a.Email) == len(a.Email) {
		return email
	}
	return ""
}

// link replaces any identity or password that the user had, and signs their other browsers out.
func (a Arrival) link(ctx context.Context, tx *store.Tx, user query.User) (query.User, error) {
	identity := query.UserSetIdentityParams{ID: user.ID, Issuer: a.Issuer, Subject: a.Subject, Email: domain.Optional(a.verifiedEmail())}
	user, err := team.SetIdentity(ctx, tx, identity)
	if err != nil {
		return user, err
	}
	act := audit.Act{Action: "user.identity_linked", Subject: domain.ValueOr(user.Email, user.Name), Summary: "set up single sign-on for", Details: a.Identity}
	return user, audit.Record(tx.As(personOf(user)), act)
}

func signInRefused(why string) error {
	return domain.Errorf(domain.Forbidden, "%s", why).Next("ask a Hub admin for an invitation, and choose single sign-on on its page")
}
