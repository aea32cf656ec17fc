package urls

import "net/url"

// The paths of the pages that belong to no workspace.
const (
	TokensPath  = "/tokens"
	UsersPath   = "/users"
	AuditPath   = "/audit"
	BillingPath = "/billing"
)

// Tokens is the page of a user's tokens, or with none of the viewer's.
func Tokens(user string) string {
	if user == "" {
		return TokensPath
	}
	return WithParameter(TokensPath, "user", user)
}

// Settings is the form of the workspace's settings.
func (l Links) Settings() string {
	return l.root() + "/settings"
}

// Members is the list of the workspace's members.
func (l Links) Members() string {
	return l.root() + "/members"
}

// Approvals is the page of the chains, and of the requests that they have held.
func (l Links) Approvals() string {
	return l.root() + "/approvals"
}

// Approval is one request's page.
func (l Links) Approval(id string) string {
	return l.Approvals() + "/" + url.PathEscape(id)
}

// Webhooks is the list of the workspace's webhooks.
func (l Links) Webhooks() string {
	return l.root() + "/webhooks"
}

// Webhook is the list, with one webhook's deliveries.
func (l Links) Webhook(id string) string {
	return l.Webhooks() + "/" + url.PathEscape(id)
}

// Billing is the page of the workspace's tier and payments.
func (l Links) Billing() string {
	return l.root() + BillingPath
}

// Audit is the workspace's part of the audit log.
func (l Links) Audit() string {
	return l.root() + AuditPath
}
