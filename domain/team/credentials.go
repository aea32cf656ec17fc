package team

import (
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// EnsureOwner returns the Hub's first user, who is created with the given name if there is none.
func EnsureOwner(ctx context.Context, tx *store.Tx, name string) (query.User, error) {
	return tx.UserEnsureOwner(ctx, domain.NewID(), name, tx.Now)
}

// SetIdentity has a user sign in by single sign-on, in place of any password or earlier identity. Their browsers are signed out.
func SetIdentity(ctx context.Context, tx *store.Tx, identity query.UserSetIdentityParams) (query.User, error) {
	return tx.UserSetIdentity(ctx, identity)
}

// SetPassword has a user sign in by a password, in place of any identity or earlier password. Their browsers are signed out.
func SetPassword(ctx context.Context, tx *store.Tx, password query.UserSetPasswordParams) (query.User, error) {
	return tx.UserSetPassword(ctx, password)
}
