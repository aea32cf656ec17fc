package access

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/team"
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

// maxTokenDays bounds an expiry. A token may also have none.
const maxTokenDays = 3_650

// Token describes a token, without its secret.
type Token struct {
	ID         uuid.UUID  `json:"id"`
	Name       string     `json:"name"`
	Kind       TokenKind  `json:"kind" enum:"personal,agent"`
	UserID     uuid.UUID  `json:"user_id"`
	Workspace  *uuid.UUID `json:"workspace" doc:"The only workspace that it can see, or null for all of its user's."`
	ExpiresAt  *time.Time `json:"expires_at"`
	LastUsedAt *time.Time `json:"last_used_at" doc:"To the minute."`
	CreatedAt  time.Time  `json:"created_at"`
}

// IssuedToken is a new token, with the secret that is shown only this once.
type IssuedToken struct {
	Token
	Secret string `json:"token"`
}

// TokenRequest asks for a token.
type TokenRequest struct {
	Name      string     `json:"name" doc:"What the token is for."`
	Agent     bool       `json:"agent,omitempty" doc:"Make an agent token, which can never act as a person. A service account's always is."`
	Workspace *uuid.UUID `json:"workspace,omitempty" doc:"The id of the only workspace that it may see."`
	Days      int        `json:"days,omitempty" doc:"After this many it expires. By default it never does."`
	User      string     `json:"user,omitempty" doc:"The email of the user that it is for. Only a Hub admin may name another."`
}

// CreateToken makes a token. Secrets are not kept, so a repeated request gets the same token
// with a new secret, and the one whose reply was lost stops working.
func (s *Service) CreateToken(ctx context.Context, actor domain.Actor, request TokenRequest) (IssuedToken, error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return IssuedToken{}, err
	}
	if err := domain.RequireText("name", request.Name, domain.MaxNameLength); err != nil {
		return IssuedToken{}, err
	}
	if request.Days < 0 || request.Days > maxTokenDays {
		return IssuedToken{}, domain.Errorf(domain.Invalid, "a token lasts from 1 to %d days", maxTokenDays).Next("leave it out for one that never expires")
	}
	var secret string
	token, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (Token, error) {
		user, err := userFor(ctx, tx, request.User)
		if err != nil {
			return Token{}, err
		}
		issued, err := issue(ctx, tx, user, request)
		secret = issued.Secret
		return issued.Token, err
	})
	if err == nil && store.NeedsReceipt(ctx) {
		secret = token.Kind.newSecret()
		err = s.store.Direct(actor).TokenSetSecret(ctx, Hash(secret), token.ID)
	}
	return IssuedToken{Token: token, Secret: secret}, err
}

func (k TokenKind) newSecret() string {
	return newSecret(map[TokenKind]string{PersonalToken: PersonalPrefix, AgentToken: "sxa_"}[k])
}

// userFor returns the actor's own user, or for a Hub admin whoever is named.
func userFor(ctx context.Context, tx *store.Tx, reference string) (team.User, error) {
	user, err := team.Find(ctx, tx, cmp.Or(reference, tx.Actor.UserID.String()))
	if user.ID != tx.Actor.UserID {
		// This comes before err, which would tell anyone whether the user exists.
		if refusal := tx.Actor.Require(domain.ManageUsers); refusal != nil {
			return user, refusal
		}
	}
	return user, err
}

func issue(ctx context.Context, tx *store.Tx, user team.User, request TokenRequest) (IssuedToken, error) {
	if request.Workspace != nil {
		switch _, err := tx.MembershipGet(ctx, *request.Workspace, user.ID); {
		case db.IsMissing(err) && user.ID == tx.Actor.UserID:
			return IssuedToken{}, domain.NoSuchWorkspace()
		case db.IsMissing(err):
			return IssuedToken{}, domain.Errorf(domain.NotFound, "%s is no member of that workspace", user.Handle()).Next("sinaris member add --email EMAIL")
		case err != nil:
			return IssuedToken{}, err
		}
	}
	kind := PersonalToken
	if request.Agent || user.Service {
		kind = AgentToken
	}
	secret := kind.newSecret()
	params := query.TokenCreateParams{
		ID: domain.NewID(), UserID: user.ID, Name: domain.OneLine(request.Name), Kind: string(kind),
		SecretHash: Hash(secret), WorkspaceID: request.Workspace, Now: tx.Now,
	}
	if request.Days > 0 {
		params.ExpiresAt = new(tx.Now.AddDate(0, 0, request.Days))
	}
	row, err := tx.TokenCreate(ctx, params)
	if err != nil {
		return IssuedToken{}, err
	}
	token := tokenOf(row)
	return IssuedToken{token, secret}, token.audit(tx, "created", user)
}

func (t Token) audit(tx *store.Tx, verb string, user team.User) error {
	return audit.Record(tx, audit.Act{Action: "token." + verb, Subject: user.Handle(), Summary: verb + " the token " + t.Name + " of", Details: t})
}

// TokensRequest selects tokens.
type TokensRequest struct {
	domain.Page
	User string `query:"user" doc:"Whose. Only a Hub admin may name another."`
}

// ListTokens returns a user's tokens that have not been revoked, oldest first.
func (s *Service) ListTokens(ctx context.Context, actor domain.Actor, request TokensRequest) (list domain.List[Token], err error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return list, err
	}
	var after uuid.UUID
	limit, err := request.Open(&after)
	if err != nil {
		return list, err
	}
	tx := s.store.Direct(actor)
	user, err := userFor(ctx, tx, request.User)
	if err != nil {
		return list, err
	}
	rows, err := tx.TokenList(ctx, user.ID, after, limit)
	if err != nil {
		return list, err
	}
	return domain.Cut(request.Page, domain.Map(rows, tokenOf), func(token Token) uuid.UUID { return token.ID })
}

// RevokeToken stops a token from working, closes its sockets and frees its sessions' claims. A Hub admin may revoke anyone's.
// Revoking it again changes nothing.
func (s *Service) RevokeToken(ctx context.Context, actor domain.Actor, id string) (Token, error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return Token{}, err
	}
	tokenID, _ := uuid.Parse(id) // Any other text is the id of none.
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Token, error) {
		row, err := tx.TokenLock(ctx, tokenID)
		if db.IsMissing(err) || (err == nil && row.UserID != actor.UserID && actor.Require(domain.ManageUsers) != nil) {
			return Token{}, domain.Errorf(domain.NotFound, "you have no token with that id").Next("sinaris token list")
		}
		token := tokenOf(row)
		if err != nil || row.RevokedAt != nil {
			return token, err
		}
		user, err := team.Find(ctx, tx, row.UserID.String())
		if err == nil {
			err = tx.TokenRevoke(ctx, tx.Now, row.ID)
		}
		if err == nil {
			err = team.CutOff(ctx, tx, team.Loss{User: user, Token: &row.ID, Scope: row.WorkspaceID, Summary: "revoked a token of"})
		}
		if err != nil {
			return token, err
		}
		return token, token.audit(tx, "revoked", user)
	})
}

func tokenOf(row query.Token) Token {
	return Token{
		ID: row.ID, Name: row.Name, Kind: TokenKind(row.Kind), UserID: row.UserID, Workspace: row.WorkspaceID,
		ExpiresAt: row.ExpiresAt, LastUsedAt: row.LastUsedAt, CreatedAt: row.CreatedAt,
	}
}
