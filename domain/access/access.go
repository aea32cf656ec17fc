// Package access turns credentials into actors, and owns users, tokens and sign-in links.
//
// Secrets are random and long, so a plain SHA-256 is enough to store them by. None is ever stored or logged.
package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Service is the door to the Hub. Its methods that take a secret in place of an actor are how actors are made.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// EnsureOwner returns the Hub's first user, who is created with the given name if there is none.
func (s *Service) EnsureOwner(ctx context.Context, actor domain.Actor, name string) (domain.Actor, error) {
	if err := actor.Require(domain.Operate); err != nil {
		return domain.Actor{}, err
	}
	tx := s.store.Direct(actor)
	owner, err := tx.UserEnsureOwner(ctx, domain.NewID(), name, tx.Now)
	if err != nil {
		return domain.Actor{}, err
	}
	return domain.Actor{Kind: domain.Person, UserID: owner.ID, UserName: owner.Name}, nil
}

// Authenticate returns the actor that a token stands for.
func (s *Service) Authenticate(ctx context.Context, secret string) (domain.Actor, error) {
	token, err := s.store.Direct(domain.Hub()).TokenAuthenticate(ctx, Hash(secret))
	if db.IsMissing(err) {
		return domain.Actor{}, domain.NotSignedIn()
	}
	if err != nil {
		return domain.Actor{}, err
	}
	actor := domain.Actor{Kind: domain.Agent, UserID: token.UserID, UserName: token.UserName, Scope: token.WorkspaceID}
	if TokenKind(token.Kind) == PersonalToken {
		actor.Kind = domain.Person
	}
	return actor, nil
}

// SignedIn returns the actor for the user whom a browser session names.
func (s *Service) SignedIn(ctx context.Context, userID uuid.UUID) (domain.Actor, error) {
	user, err := s.store.Direct(domain.Hub()).UserGet(ctx, userID)
	if db.IsMissing(err) {
		return domain.Actor{}, domain.NotSignedIn()
	}
	if err != nil {
		return domain.Actor{}, err
	}
	return domain.Actor{Kind: domain.Person, UserID: user.ID, UserName: user.Name}, nil
}

func newSecret(prefix string) string {
	return prefix + rand.Text()
}

// Hash returns what is stored of a secret.
func Hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
