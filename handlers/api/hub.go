package api

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
)

// These methods answer with what only the Hub's own configuration knows: its version and its address.

func (a *api) version(context.Context, domain.Actor) (wire.HubVersion, error) {
	return wire.HubVersion{Version: a.Version}, nil
}

func (a *api) createLoginLink(ctx context.Context, actor domain.Actor) (wire.LoginLink, error) {
	path, err := a.Services.Access.CreateLoginLink(ctx, actor)
	return wire.LoginLink{URL: a.URL.String(), LoginURL: a.URL.JoinPath(path).String()}, err
}

func (a *api) invite(ctx context.Context, actor domain.Actor, user string) (wire.Invitation, error) {
	path, err := a.Services.Access.Invite(ctx, actor, user)
	return wire.Invitation{URL: a.URL.JoinPath(path).String()}, err
}
