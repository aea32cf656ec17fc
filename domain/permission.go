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
	Erase            Permission = "erase an entry"
	Steer            Permission = "launch, stop or set up a session, read its transcript, or drop what waits for it"
)

type reach int

const (
	anywhere    reach = iota
	wholeHub          // Not with a token that is scoped to one workspace.
	inWorkspace       // Only once the actor has entered one.
)

func (p Permission) rule() (kinds []ActorKind, where reach) {
	switch p {
	case Operate:
		return []ActorKind{System}, wholeHub
	case ListWorkspaces:
		return []ActorKind{Person, Agent}, anywhere
	case CreateWorkspace:
		return []ActorKind{Person, Agent}, wholeHub
	case ManageAccess:
		return []ActorKind{Person}, wholeHub
	case Read, Work:
		return []ActorKind{Person, Agent}, inWorkspace
	case OverrideClaim, SignOff, CancelPlan, Waive, TrustChecks, ReviewAny, Consent, AdministerPolicy, Erase, Steer:
		return []ActorKind{Person}, inWorkspace
	}
	return nil, anywhere
}

// Require returns a refusal unless the actor has the permission.
func (a Actor) Require(permission Permission) error {
	kinds, where := permission.rule()
	switch {
	case a.Kind == "":
		return NotSignedIn()
	case where == inWorkspace && a.Workspace == nil:
		return NoSuchWorkspace()
	case !slices.Contains(kinds, a.Kind) && slices.Contains(kinds, Person):
		return Errorf(Forbidden, "only a person may %s, and this call comes from an agent", permission).
			Next("ask your user to do it, in the Hub or in their own terminal")
	case !slices.Contains(kinds, a.Kind):
		return Errorf(Forbidden, "you may not %s", permission)
	case where == wholeHub && a.Scope != nil:
		return Errorf(Forbidden, "a token that is scoped to one workspace may not %s", permission).
			Next("use a token with no scope")
	}
	return nil
}

// NotSignedIn is the refusal for a call with no valid credentials.
func NotSignedIn() *Error {
	return Errorf(Unauthenticated, "the token is missing, unknown or revoked").
		Next("set SINARIS_TOKEN to one from `sinaris token create`; a local Hub renews its own when it restarts")
}

// NoSuchWorkspace is the refusal for a workspace that does not exist or that the actor may not see.
// The two must look the same.
func NoSuchWorkspace() *Error {
	return Errorf(NotFound, "this Hub has no such workspace, or you may not see it").Next("sinaris workspace list")
}
