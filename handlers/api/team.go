package api

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
)

func (a *api) teamRoutes() {
	team, audit := a.Services.Team, a.Services.Audit
	route(a, operation("user.create", "POST /api/users", "Add a user or a service account"), withBody(team.CreateUser))
	route(a, operation("user.list", "GET /api/users", "List the Hub's users"), team.Users)
	route(a, operation("user.set", "PATCH /api/users/{id}", "Disable a user, or make one a Hub admin"), withIDAndBody(team.SetUser))
	route(a, operation("user.invite", "POST /api/users/{id}/invitation", "Make a link that sets a password"), withID(a.invite))

	route(a, operation("member.add", "POST /members", "Let a user in, or change their role"), withBody(team.AddMember))
	route(a, operation("member.list", "GET /members", "List members"), team.Members)
	route(a, operation("member.remove", "DELETE /members/{id}", "Remove a member, and free their claims"), withID(team.RemoveMember))

	route(a, operation("audit.list", "GET /api/audit", "List the Hub's audit log, newest first"), audit.List)
	route(a, operation("audit.workspace", "GET /audit", "List the workspace's part of it"), audit.List)
	route(a, operation("audit.export", "GET /api/audit/export", "Read the whole chain, oldest first"), audit.Export)
	route(a, operation("audit.verify", "GET /api/audit/verify", "Verify the chain"), audit.Verify)
}

func (a *api) invite(ctx context.Context, actor domain.Actor, user string) (wire.Invitation, error) {
	path, err := a.Services.Access.Invite(ctx, actor, user)
	return wire.Invitation{URL: a.URL.JoinPath(path).String()}, err
}
