package domain

import "slices"

// Permission is a kind of act. Its value completes the sentence "Only a person may …".
type Permission string

// The permissions that services ask for.
const (
	Operate          Permission = "operate the Hub"
	ListWorkspaces   Permission = "list workspaces"
	CreateWorkspace  Permission = "create a workspace"
	ManageAccess     Permission = "manage tokens and sign-in links"
	ManageUsers      Permission = "manage users"
	AuditHub         Permission = "read the whole audit log"
	ManageBilling    Permission = "manage the Hub's billing"
	Monitor          Permission = "read the Hub's metrics"
	Pay              Permission = "see and request a workspace's payments"
	ManageWebhooks   Permission = "manage webhooks"
	Retire           Permission = "archive, restore or delete a workspace"
	Vote             Permission = "approve or reject this"
	ManageMembers    Permission = "manage a workspace's members"
	AuditWorkspace   Permission = "read a workspace's audit log"
	Read             Permission = "read a workspace"
	Work             Permission = "work in a workspace"
	OverrideClaim    Permission = "take a task from the session that holds it"
	SignOff          Permission = "sign off a journey's run, or finished work whose design has changed"
	CancelPlan       Permission = "reject a proposal that has been designed, which cancels its tasks"
	Waive            Permission = "waive a check or a journey"
	TrustChecks      Permission = "trust a check that is only on the Hub"
	ReviewAny        Permission = "review this workspace's tasks"
	Consent          Permission = "allow or refuse this"
	AdministerPolicy Permission = "change a workspace's settings"
	Restore          Permission = "fill a workspace from an export"
	Erase            Permission = "erase an entry"
	Steer            Permission = "launch, stop or set up a session, read its transcript, or drop what waits for it"
)

// rule is who has a permission. An agent has no more than its user's role gives.
type rule struct {
	kinds []ActorKind
	// role, if set, is the least that the actor must have in the workspace that it has entered.
	role Role
	// wholeHub refuses a token that is scoped to one workspace.
	wholeHub, hubAdmin bool
	// inArchive lets it be used in a workspace that is archived.
	inArchive bool
}

// rule is the one table of permissions.
func (p Permission) rule() rule {
	person, either := []ActorKind{Person}, []ActorKind{Person, Agent}
	switch p {
	case Operate:
		return rule{kinds: []ActorKind{System}, wholeHub: true}
	case ListWorkspaces:
		return rule{kinds: either}
	case CreateWorkspace:
		return rule{kinds: either, wholeHub: true}
	case ManageAccess:
		return rule{kinds: person, wholeHub: true}
	case ManageUsers, AuditHub, ManageBilling, Monitor:
		return rule{kinds: person, wholeHub: true, hubAdmin: true}
	case Read:
		return rule{kinds: either, role: Viewer, inArchive: true}
	case Work:
		return rule{kinds: either, role: Member}
	case ReviewAny, SignOff, TrustChecks, Steer, Vote:
		return rule{kinds: person, role: Member}
	case OverrideClaim, CancelPlan, Waive, Consent:
		return rule{kinds: person, role: Maintainer}
	case AdministerPolicy, Restore:
		return rule{kinds: person, role: Admin}
	case Erase, ManageMembers, AuditWorkspace, Pay, ManageWebhooks, Retire:
		return rule{kinds: person, role: Admin, inArchive: true}
	}
	return rule{}
}

// LeastRole returns the role that a person needs for a permission in a workspace.
func (p Permission) LeastRole() Role {
	return p.rule().role
}

// Require returns a refusal unless the actor has the permission.
func (a Actor) Require(permission Permission) error {
	r := permission.rule()
	switch {
	case a.Kind == "":
		return NotSignedIn()
	case r.role != "" && a.Workspace == nil:
		return NoSuchWorkspace()
	case !slices.Contains(r.kinds, a.Kind) && slices.Contains(r.kinds, Person):
		return Errorf(Forbidden, "only a person may %s, and this call comes from an agent", permission).
			Next("ask your user to do it, in the Hub or in their own terminal")
	case !slices.Contains(r.kinds, a.Kind):
		return Errorf(Forbidden, "you may not %s", permission)
	case r.wholeHub && a.Scope != nil:
		return Errorf(Forbidden, "a token that is scoped to one workspace may not %s", permission).
			Next("use a token with no scope")
	case r.hubAdmin && !a.IsHubAdmin:
		return Errorf(Forbidden, "only a Hub admin may %s", permission).Next("ask one of them")
	case r.role != "" && !a.Role.Covers(r.role):
		return Errorf(Forbidden, "it takes the role %s to %s, and %s has the role %s", r.role, permission, a.UserName, a.Role).
			Next("ask someone who has it; `sinaris member list` says who")
	case r.role != "" && a.Workspace.IsArchived && !r.inArchive:
		return Errorf(Forbidden, "the workspace %s is archived, so it can only be read", a.Workspace.Name).
			Next("an admin of it can run `sinaris workspace unarchive`")
	}
	return nil
}

// NotSignedIn is the refusal for a call with no valid credentials.
func NotSignedIn() *Error {
	return Errorf(Unauthenticated, "the token is missing, unknown, expired or revoked").
		Next("set SINARIS_TOKEN to one from `sinaris token create`; a local Hub renews its own when it restarts")
}

// NoSuchWorkspace is the refusal for a workspace that does not exist or that the actor may not see.
// The two must look the same.
func NoSuchWorkspace() *Error {
	return Errorf(NotFound, "this Hub has no such workspace, or you may not see it").Next("sinaris workspace list")
}
