// Package access turns credentials into actors, and owns tokens, passwords and sign-in links.
//
// Secrets other than passwords are random and long, so a plain SHA-256 is enough to store them by. None is ever stored or logged.
package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/team"
)

// Service is the door to the Hub. Its methods that take a secret in place of an actor are how actors are made.
type Service struct {
	store   *store.Store
	hashing *semaphore.Weighted
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store, hashing: semaphore.NewWeighted(hashesAtOnce)}
}

// EnsureOwner returns the Hub's first user, who is created with the given name if there is none.
func (s *Service) EnsureOwner(ctx context.Context, actor domain.Actor, name string) (domain.Actor, error) {
	if err := actor.Require(domain.Operate); err != nil {
		return domain.Actor{}, err
	}
	tx := s.store.Direct(actor)
	owner, err := team.EnsureOwner(ctx, tx, name)
	if err != nil {
		return domain.Actor{}, err
	}
	return personOf(owner), nil
}

// Authenticate returns the actor that a token stands for.
func (s *Service) Authenticate(ctx context.Context, secret string) (domain.Actor, error) {
	tx := s.store.Direct(domain.Hub())
	found, err := tx.TokenAuthenticate(ctx, Hash(secret), tx.Now)
	if db.IsMissing(err) {
		return domain.Actor{}, domain.NotSignedIn()
	}
	if err != nil {
		return domain.Actor{}, err
	}
	return Bearer(ctx, tx, found.Token, found.User)
}

// SignIn is what a browser session remembers.
type SignIn struct {
	User  uuid.UUID
	Epoch int
	// Token, if set, asked for the link that it came by, and must still work.
	Token *uuid.UUID
}

func signInOf(user query.User) SignIn {
	return SignIn{User: user.ID, Epoch: int(user.SignInEpoch)}
}

// SignedIn returns the actor for the user whom a browser session names.
func (s *Service) SignedIn(ctx context.Context, signIn SignIn) (domain.Actor, error) {
	tx := s.store.Direct(domain.Hub())
	user, err := tx.UserGet(ctx, signIn.User, signIn.Token, tx.Now)
	if db.IsMissing(err) || (err == nil && int(user.SignInEpoch) != signIn.Epoch) {
		return domain.Actor{}, domain.Errorf(domain.Unauthenticated, "this browser has been signed out").Next("sinaris hub login")
	}
	if err != nil {
		return domain.Actor{}, err
	}
	return personOf(user), nil
}

func personOf(user query.User) domain.Actor {
	return domain.Actor{Kind: domain.Person, UserID: user.ID, UserName: user.Name, IsHubAdmin: user.IsAdmin, IsService: user.IsService}
}

// lastUseGrain spares a busy token a write on every call.
const lastUseGrain = time.Minute

// Bearer returns the actor of a token that has been found to work, and notes its use.
func Bearer(ctx context.Context, tx *store.Tx, token query.Token, user query.User) (actor domain.Actor, err error) {
	actor = personOf(user)
	if actor.Scope, actor.TokenID = token.WorkspaceID, &token.ID; TokenKind(token.Kind) != PersonalToken {
		actor.Kind = domain.Agent
	}
	if token.LastUsedAt == nil || tx.Now.Sub(*token.LastUsedAt) >= lastUseGrain {
		err = tx.TokenTouch(ctx, tx.Now, token.ID)
	}
	return actor, err
}

func newSecret(prefix string) string {
	return prefix + rand.Text()
}

// Hash returns what is stored of a secret.
func Hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
