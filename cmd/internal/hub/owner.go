package hub

import (
	"context"
	"log/slog"
	"net/url"
	"os/user"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
)

// provisionOwner returns the Hub's owner, and sees to it that the home holds a working pair of their tokens.
// Whoever can start the Hub can read its database, so this gives away nothing.
func provisionOwner(ctx context.Context, service *access.Service, home config.Home) (domain.Actor, error) {
	name := "owner"
	if account, err := user.Current(); err == nil && account.Username != "" {
		name = account.Username
	}
	owner, err := service.EnsureOwner(ctx, domain.Hub(), name)
	if err != nil {
		return domain.Actor{}, err
	}

	stored, _ := home.LocalTokens() // A file that cannot be read is replaced, like a missing one.
	var tokens config.Tokens
	if tokens.Personal, err = validToken(ctx, service, owner, stored.Personal, access.TokenRequest{Name: "CLI"}); err != nil {
		return domain.Actor{}, err
	}
	if tokens.Agent, err = validToken(ctx, service, owner, stored.Agent, access.TokenRequest{Name: "CLI for agents", Agent: true}); err != nil {
		return domain.Actor{}, err
	}
	if tokens == stored {
		return owner, nil
	}
	return owner, home.SaveLocalTokens(tokens)
}

// validToken returns secret if the Hub still accepts it, and otherwise that of a new token.
func validToken(ctx context.Context, service *access.Service, owner domain.Actor, secret string, request access.TokenRequest) (string, error) {
	if _, err := service.Authenticate(ctx, secret); domain.CodeOf(err) != domain.Unauthenticated {
		return secret, err
	}
	token, err := service.CreateToken(ctx, owner, request)
	return token.Secret, err
}

// inviteFirstAdmin logs the one secret that a Hub ever does. Whoever runs a hosted Hub may have no other way in.
func inviteFirstAdmin(ctx context.Context, service *access.Service, owner domain.Actor, public *url.URL, log *slog.Logger) error {
	path, err := service.InviteFirstAdmin(ctx, domain.Hub(), owner)
	if err == nil && path != "" {
		log.WarnContext(ctx, "no admin can sign in yet: whoever opens this link becomes the first", "link", public.JoinPath(path).String())
	}
	return err
}
