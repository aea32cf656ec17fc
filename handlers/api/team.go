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

func (a *api) approvalRoutes() {
	approvals := a.Services.Approvals
	route(a, operation("approval.chains", "GET /approval-chains", "List who must approve what"), withNothing(approvals.Chains))
	route(a, operation("approval.set-chain", "POST /approval-chains", "Set a chain, or with no stages clear it"), withBody(approvals.SetChain))
	route(a, operation("approval.list", "GET /approvals", "List requests for approval, newest first"), approvals.List)
	route(a, operation("approval.show", "GET /approvals/{id}", "Get a request"), withID(approvals.Show))
	route(a, operation("approval.approve", "POST /approvals/{id}/approve", "Add your approval"), withIDAndBody(approvals.Approve))
	route(a, operation("approval.reject", "POST /approvals/{id}/reject", "Stop this revision"), withIDAndBody(approvals.Reject))
}

func (a *api) webhookRoutes() {
	webhooks := a.Services.Webhooks
	route(a, operation("webhook.add", "POST /webhooks", "Send events to a URL"), withBody(webhooks.Create))
	route(a, operation("webhook.list", "GET /webhooks", "List webhooks"), withNothing(webhooks.List))
	route(a, operation("webhook.remove", "DELETE /webhooks/{id}", "Remove a webhook"), withID(webhooks.Remove))
	route(a, operation("webhook.test", "POST /webhooks/{id}/test", "Send it an event"), withID(webhooks.Test))
	route(a, operation("webhook.retry", "POST /webhooks/{id}/retry", "Send again what has failed"), withID(webhooks.Retry))
	route(a, operation("webhook.log", "GET /webhooks/{id}/deliveries", "List its deliveries, newest first"), withIDAndPage(webhooks.Deliveries))
}

func (a *api) billingRoutes() {
	billing := a.Services.Billing
	route(a, operation("billing.terms", "GET /api/billing", "Get what the Hub charges"), withNothing(billing.Terms))
	route(a, operation("billing.enable", "PUT /api/billing", "Turn billing on, or change its terms"), withBody(billing.Enable))
	route(a, operation("billing.disable", "DELETE /api/billing", "Turn billing off"), withNothing(billing.Disable))
	route(a, operation("billing.all-payments", "GET /api/payments", "List the Hub's payments, newest first"), billing.Payments)
	route(a, operation("billing.confirm", "POST /api/payments/{id}/confirm", "Say that the money has come"), withID(billing.Confirm))
	route(a, operation("billing.decline", "POST /api/payments/{id}/decline", "Close a request unpaid"), withID(billing.Decline))
	route(a, operation("billing.show", "GET /billing", "Get the workspace's tier and usage"), withNothing(billing.Show))
	route(a, operation("billing.request", "POST /payments", "Ask how to pay for a tier"), withBody(billing.Request))
	route(a, operation("billing.payments", "GET /payments", "List the workspace's payments, newest first"), billing.Payments)
}

func (a *api) invite(ctx context.Context, actor domain.Actor, user string) (wire.Invitation, error) {
	path, err := a.Services.Access.Invite(ctx, actor, user)
	return wire.Invitation{URL: a.URL.JoinPath(path).String()}, err
}
