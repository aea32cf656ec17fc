package access

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// PersonalPrefix starts the secret of every personal token.
const PersonalPrefix = "sxp_"

// TokenKind says what a token's bearer acts as.
type TokenKind string

const (
	// PersonalToken acts as its user.
	PersonalToken TokenKind = "personal"
	// AgentToken acts as one of its user's agent sessions.
	AgentToken TokenKind = "agent"
)

// Token describes a token, without its secret.
type Token struct {
	ID        uuid.UUID  `json:"id"`
	Name      string     `json:"name"`
	Kind      TokenKind  `json:"kind" enum:"personal,agent"`
	Workspace *uuid.UUID `json:"workspace" doc:"The only workspace that it can see, or null for all of its user's."`
	CreatedAt time.Time  `json:"created_at"`
}

// IssuedToken is a new token, with the secret that is shown only this once.
type IssuedToken struct {
	Token
	Secret string `json:"token"`
}

// TokenRequest asks for a token.
type TokenRequest struct {
	Name      string     `json:"name" doc:"What the token is for."`
	Agent     bool       `json:"agent,omitempty" doc:"Make an agent token, which can never act as a person."`
	Workspace *uuid.UUID `json:"workspace,omitempty" doc:"The id of the only workspace that it may see."`
}

// CreateToken makes a token for the actor's user. Secrets are not kept, so a repeated request
// gets the same token with a new secret, and the one whose reply was lost stops working.
func (s *Service) CreateToken(ctx context.Context, actor domain.Actor, request TokenRequest) (IssuedToken, error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return IssuedToken{}, err
	}
	if err := domain.RequireText("name", request.Name, domain.MaxNameLength); err != nil {
		return IssuedToken{}, err
	}
	kind, secret := PersonalToken, newSecret(PersonalPrefix)
	if request.Agent {
		kind, secret = AgentToken, newSecret("sxa_")
	}

	id := domain.NewID()
	token, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (Token, error) {
		if err := checkScope(ctx, tx, request.Workspace); err != nil {
			return Token{}, err
		}
		row, err := tx.TokenCreate(ctx, query.TokenCreateParams{
			ID: id, UserID: actor.UserID, Name: domain.OneLine(request.Name), Kind: string(kind),
			SecretHash: Hash(secret), WorkspaceID: request.Workspace, Now: tx.Now,
		})
		return tokenOf(row), err
	})
	if err == nil && token.ID != id {
		err = s.store.Direct(actor).TokenSetSecret(ctx, Hash(secret), token.ID)
	}
	return IssuedToken{Token: token, Secret: secret}, err
}

func checkScope(ctx context.Context, tx *store.Tx, workspace *uuid.UUID) error {
	if workspace == nil {
		return nil
	}
	_, err := tx.WorkspaceGetForMember(ctx, *workspace, tx.Actor.UserID)
	if db.IsMissing(err) {
		return domain.NoSuchWorkspace()
	}
	return err
}

// ListTokens returns the user's tokens that still work, oldest first.
func (s *Service) ListTokens(ctx context.Context, actor domain.Actor, page domain.Page) (domain.List[Token], error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return domain.List[Token]{}, err
	}
	var after uuid.UUID
	limit, err := page.Open(&after)
	if err != nil {
		return domain.List[Token]{}, err
	}
	rows, err := s.store.Direct(actor).TokenList(ctx, actor.UserID, after, limit)
	if err != nil {
		return domain.List[Token]{}, err
	}
	return domain.Cut(page, domain.Map(rows, tokenOf), func(token Token) uuid.UUID { return token.ID })
}

// RevokeToken stops one of the user's tokens from working. Revoking it again changes nothing.
func (s *Service) RevokeToken(ctx context.Context, actor domain.Actor, id string) (Token, error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return Token{}, err
	}
	unknown := domain.Errorf(domain.NotFound, "you have no token with that id").Next("sinaris token list")
	tokenID, err := uuid.Parse(id)
	if err != nil {
		return Token{}, unknown
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Token, error) {
		row, err := tx.TokenRevoke(ctx, tx.Now, tokenID, actor.UserID)
		if db.IsMissing(err) {
			return Token{}, unknown
		}
		return tokenOf(row), err
	})
}

func tokenOf(row query.Token) Token {
	return Token{ID: row.ID, Name: row.Name, Kind: TokenKind(row.Kind), Workspace: row.WorkspaceID, CreatedAt: row.CreatedAt}
}
