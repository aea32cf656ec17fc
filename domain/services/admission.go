package services

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Admission turns one call's credentials into an actor, in three steps: [Admission.Authenticate], [Admission.Enter] and [Admission.Attach].
// Each step reads a row, and gives it to the rule of the package that owns it. [Admission.ReadAhead] only spares those reads.
type Admission struct {
	services Set
	// workspace and session are as the call names them.
	workspace, session string
	// found is nil unless the rows of all three steps have been read.
	found *query.AdmissionGetRow
}

// Admission begins that of a call which names a workspace and a session. Either may be empty.
func (s Set) Admission(workspace, session string) *Admission {
	return &Admission{services: s, workspace: workspace, session: session}
}

// ReadAhead reads in one query the rows that an agent's usual call needs. If it fails, each step reads its own and says what is wrong.
func (a *Admission) ReadAhead(ctx context.Context, secret string) {
	workspaceID, err := uuid.Parse(a.workspace)
	if err != nil || a.session == "" {
		return
	}
	tx, name := a.services.store.Direct(domain.Hub()), agent.ParseName(a.session)
	row, err := tx.AdmissionGet(ctx, query.AdmissionGetParams{
		SecretHash: access.Hash(secret), WorkspaceID: workspaceID, Now: tx.Now,
		SessionID: name.ID, Alias: name.Alias, Host: string(name.Host), Conversation: name.Conversation,
	})
	if err == nil {
		a.found = &row
	}
}

// Authenticate returns the actor that a token stands for.
func (a *Admission) Authenticate(ctx context.Context, secret string) (domain.Actor, error) {
	if a.found == nil {
		return a.services.Access.Authenticate(ctx, secret)
	}
	return access.Bearer(ctx, a.services.store.Direct(domain.Hub()), a.found.Token, a.found.User)
}

// Enter returns the actor inside the call's workspace.
func (a *Admission) Enter(ctx context.Context, actor domain.Actor) (domain.Actor, error) {
	if a.found == nil {
		return a.services.Workspaces.Enter(ctx, actor, a.workspace)
	}
	return workspace.EnterFound(actor, a.found.Workspace, domain.Role(a.found.Role))
}

// Attach returns the actor as the call's session.
func (a *Admission) Attach(ctx context.Context, actor domain.Actor) (domain.Actor, error) {
	if a.found == nil {
		return a.services.Sessions.Attach(ctx, actor, a.session)
	}
	return a.services.Sessions.AttachFound(ctx, actor, a.found.Session)
}
