package access

import (
	"context"
	"time"
	"unicode/utf8"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/team"
)

// The bounds of a password, in characters, and of guessing one: so many tries for an address, in so long.
const (
	MinPasswordLength = 12
	maxPasswordLength = 1_000
	PasswordTries     = 5
	PasswordWindow    = 15 * time.Minute
)

func checkPassword(password string) error {
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > maxPasswordLength {
		return domain.Errorf(domain.Invalid, "a password has from %d to %d characters", MinPasswordLength, maxPasswordLength).
			Next("a few unrelated words make a good one").With(domain.Details{Field: "password"})
	}
	return nil
}

// SignInWithPassword answers alike for a wrong password, an unknown address and a disabled user.
func (s *Service) SignInWithPassword(ctx context.Context, typedEmail, password string) (SignIn, error) {
	email, err := team.CleanEmail(typedEmail)
	if err != nil {
		return SignIn{}, err
	}
	// A try is counted before it is judged, so that many at once gain nothing.
	direct := s.store.Direct(domain.Hub())
	tries, err := direct.PasswordTryCount(ctx, email, direct.Now.Add(PasswordWindow), direct.Now)
	if err != nil {
		return SignIn{}, err
	}
	if tries > PasswordTries {
		return SignIn{}, domain.Errorf(domain.RateLimited, "there have been too many tries for this address").
			Next("wait up to 15 minutes, or ask a Hub admin for a link that sets a new password")
	}
	user, err := direct.UserGetByEmail(ctx, email)
	if err != nil && !db.IsMissing(err) {
		return SignIn{}, err
	}
	isRight, err := s.matches(ctx, password, user.PasswordHash)
	if err == nil && user.Email != nil {
		_, err = store.Write(ctx, s.store, domain.Hub(), func(tx *store.Tx) (bool, error) { return isRight, recordTry(ctx, tx, user, isRight) })
	}
	if err != nil {
		return SignIn{}, err
	}
	if !isRight {
		return SignIn{}, domain.Errorf(domain.Unauthenticated, "the email or the password is wrong").Next("a Hub admin can reset a password")
	}
	return signInOf(user), nil
}

func recordTry(ctx context.Context, tx *store.Tx, user query.User, isRight bool) error {
	if !isRight {
		return audit.Record(tx, audit.Act{Action: "user.sign_in_failed", Subject: *user.Email, Summary: "refused a wrong password for"})
	}
	signedIn := audit.Act{Action: "user.signed_in", Summary: "signed in with a password"}
	if err := tx.PasswordTryForget(ctx, *user.Email); err != nil {
		return err
	}
	return audit.Record(tx.As(personOf(user)), signedIn)
}
