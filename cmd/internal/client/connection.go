package client

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Connection is an [ops.Caller] that finds its Hub, its token and its workspace at each call. So work that needs no Hub
// runs with none, and long work follows a local Hub that comes back on another port.
type Connection struct {
	// Dial returns a client with a server and a token. An agent must never get a stored personal token.
	Dial func(ctx context.Context, isAgent bool) (Client, error)
	// Workspace is an id or a name. Without one, a refusal says that Folder is in no workspace.
	Workspace, Folder string
	// Session and Host are sent as their headers, if set.
	Session, Host string
	IsAgent       bool
}

// As returns the connection of an agent session.
func (c Connection) As(session uuid.UUID) Connection {
	c.Session, c.IsAgent = session.String(), true
	return c
}

// WithoutSession returns a connection whose calls name no session, and so renew no lease. An agent's still count as an agent's.
func (c Connection) WithoutSession() Connection {
	c.Session = ""
	return c
}

// In returns a connection to another workspace, given its id or its name.
func (c Connection) In(workspace string) Connection {
	c.Workspace = workspace
	return c
}

// Do makes a request.
func (c Connection) Do(ctx context.Context, request ops.Request, data any) error {
	if request.IsInWorkspace() {
		return c.Use(ctx, func(client Client) error { return client.Do(ctx, request, data) })
	}
	client, err := c.Open(ctx)
	if err != nil {
		return err
	}
	return client.Do(ctx, request, data)
}

// Open returns a client for the operations that belong to no workspace.
func (c Connection) Open(ctx context.Context) (Client, error) {
	client, err := c.Dial(ctx, c.IsAgent)
	client.Session, client.Host = c.Session, c.Host
	return client, err
}

// Use hands a client of the workspace to ask, for what is no plain call, such as a download.
func (c Connection) Use(ctx context.Context, ask func(Client) error) error {
	client, err := c.openWorkspace(ctx)
	if err != nil {
		return err
	}
	err = ask(client)
	if refusal, ok := errors.AsType[*domain.Error](err); ok && refusal.Message == domain.NoSuchWorkspace().Message {
		return domain.Errorf(domain.NotFound, "the Hub at %s has no workspace %s, or you may not see it", client.Server, client.Workspace).
			Next("point --server at the Hub that has it, or start another here with `sinaris init --new`")
	}
	return err
}

// WorkspaceID asks the Hub only about a workspace that was given by its name.
func (c Connection) WorkspaceID(ctx context.Context) (uuid.UUID, error) {
	client, err := c.openWorkspace(ctx)
	return client.Workspace, err
}

func (c Connection) openWorkspace(ctx context.Context) (Client, error) {
	client, err := c.Open(ctx)
	if err != nil {
		return client, err
	}
	if c.Workspace == "" {
		return client, domain.Errorf(domain.NotFound, "%s is not in any workspace", c.Folder).Next("run `sinaris init` in the repository, or pass --workspace")
	}
	if client.Workspace, err = uuid.Parse(c.Workspace); err != nil {
		client.Workspace, err = workspaceNamed(ctx, client, c.Workspace)
	}
	return client, err
}

func workspaceNamed(ctx context.Context, hub ops.Caller, name string) (uuid.UUID, error) {
	workspaces, err := All(ctx, hub, ops.WorkspaceList)
	if err != nil {
		return uuid.Nil, err
	}
	var matches []uuid.UUID
	for _, candidate := range workspaces {
		if candidate.Name == name {
			matches = append(matches, candidate.ID)
		}
	}
	switch len(matches) {
	case 0:
		return uuid.Nil, domain.NoSuchWorkspace()
	case 1:
		return matches[0], nil
	default:
		return uuid.Nil, domain.Errorf(domain.Invalid, "%d workspaces are called %s", len(matches), name).
			Next("name one by its id, from `sinaris workspace list`")
	}
}
