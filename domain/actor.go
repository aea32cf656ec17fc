package domain

import (
	"time"

	"github.com/google/uuid"
)

// ActorKind says what stands behind a call.
type ActorKind string

const (
	// Person is a user with a personal token or a browser session.
	Person ActorKind = "person"
	// Agent is a coding agent that works for a user.
	Agent ActorKind = "agent"
	// System is the Hub itself. No request can act as it.
	System ActorKind = "system"
)

// Actor is who makes a call, and where. The zero Actor may do nothing.
type Actor struct {
	Kind     ActorKind
	UserID   uuid.UUID
	UserName string
	// IsHubAdmin says that the user manages the Hub.
	IsHubAdmin bool
	// IsService says that no person stands behind the user.
	IsService bool
	// TokenID is set if the call came with a token.
	TokenID *uuid.UUID
	// Scope, if set, is the only workspace that the actor's token can see.
	Scope *uuid.UUID
	// Workspace is set once the actor has been let into one, and Role is its user's there.
	Workspace *Workspace
	Role      Role
	// Session is set once the actor is known to act as one of the workspace's sessions.
	Session *Session
}

// Workspace is the workspace that an actor has entered, with the settings that rules depend on.
type Workspace struct {
	ID               uuid.UUID
	Name             string
	Lease            time.Duration
	ContextSnapshots bool
	RequireDesign    bool
	Review           ReviewPolicy
	// For both limits, 0 stands for none.
	ReviewLimit, AttemptLimit int32
	WakesPaused               bool
	IsArchived                bool
	Budget                    Budget
	CreatedAt                 time.Time
}

// Budget bounds what runners start. Each limit is 0 for none.
type Budget struct {
	WakeDepth       int32   `json:"wake_depth" doc:"How many agents in a row may wake the next."`
	SessionWakes    int32   `json:"session_wakes" doc:"Wakes of one session in an hour."`
	WorkspaceWakes  int32   `json:"workspace_wakes" doc:"Wakes of all sessions in an hour."`
	SessionTokens   int64   `json:"session_tokens" doc:"Input and output tokens of one session in a day."`
	WorkspaceTokens int64   `json:"workspace_tokens" doc:"Those of all sessions in a day."`
	SessionCost     float64 `json:"session_cost" doc:"US dollars for one session in a day."`
	WorkspaceCost   float64 `json:"workspace_cost" doc:"US dollars for all sessions in a day."`
}

// ReviewPolicy says who must approve a completed task before it is done.
type ReviewPolicy string

// The policies. Under either of the last two, a person may approve.
const (
	NoReview     ReviewPolicy = "none"
	AgentReview  ReviewPolicy = "agent"
	PersonReview ReviewPolicy = "person"
)

// Session names the session that an actor acts as.
type Session struct {
	ID    uuid.UUID
	Alias string
	// ClaimsFrom, if set, is the only users whose tasks it may claim.
	ClaimsFrom []uuid.UUID
}

// Hub returns the actor for what the Hub does on its own account.
func Hub() Actor {
	return Actor{Kind: System, UserName: "Sinaris"}
}

// Name is what the record calls the actor.
func (a Actor) Name() string {
	switch {
	case a.Kind != Agent:
		return a.UserName
	case a.Session != nil:
		return a.Session.Alias
	default:
		return a.UserName + "'s agent"
	}
}

// SessionID returns that of the actor's session, or nil if it has none.
func (a Actor) SessionID() *uuid.UUID {
	if a.Session == nil {
		return nil
	}
	return &a.Session.ID
}

// ClaimsFrom returns the only users whose tasks the actor may claim, or nil for anyone's.
func (a Actor) ClaimsFrom() []uuid.UUID {
	if a.Session == nil {
		return nil
	}
	return a.Session.ClaimsFrom
}
