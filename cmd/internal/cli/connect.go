package cli

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/workspace"
)

// startingPatience is how long a command waits for a local Hub that is on its way up.
const startingPatience = 15 * time.Second

// callHub makes a request that belongs to no workspace.
func callHub[T any](ctx context.Context, a *app, request client.Request) (data T, err error) {
	c, err := a.connect(ctx)
	if err != nil {
		return data, err
	}
	return client.Call[T](ctx, c, request)
}

// call makes a request in the command's workspace.
func call[T any](ctx context.Context, a *app, request client.Request) (T, error) {
	return inWorkspace(ctx, a, func(c client.Client) (T, error) { return client.Call[T](ctx, c, request) })
}

func inWorkspace[T any](ctx context.Context, a *app, ask func(client.Client) (T, error)) (data T, err error) {
	c, err := a.connect(ctx)
	if err != nil {
		return data, err
	}
	id, err := a.workspaceID(ctx, c)
	if err != nil {
		return data, err
	}
	c.Root = "/api/workspaces/" + id.String()
	data, err = ask(c)
	if refusal, ok := errors.AsType[*domain.Error](err); ok && refusal.Message == domain.NoSuchWorkspace().Message {
		err = domain.Errorf(domain.NotFound, "the Hub at %s has no workspace %s, or you may not see it", c.Server, id).
			Next("point --server at the Hub that has it, or start another here with `sinaris init --new`")
	}
	return data, err
}

// everyPage reads a whole list of the command's workspace.
func everyPage[T any](ctx context.Context, a *app, path string) (items []T, err error) {
	for cursor := new(""); cursor != nil; {
		page, err := call[domain.List[T]](ctx, a, client.Get(path, domain.Page{Limit: domain.MaxPageSize, Cursor: *cursor}))
		if err != nil {
			return nil, err
		}
		items, cursor = append(items, page.Items...), page.NextCursor
	}
	return items, nil
}

func (a *app) isAgent() bool {
	return a.settings.Session != "" || a.shell.Host != "" || a.isTool
}

// connect chooses the server and the token. A stored token goes only to the Hub that issued it,
// and an agent never gets the personal one.
func (a *app) connect(ctx context.Context) (client.Client, error) {
	server, isLocal, err := a.server(ctx)
	if err != nil {
		return client.Client{}, err
	}
	c := client.Client{Server: server, Token: os.Getenv("SINARIS_TOKEN"), Host: string(a.shell.Host)}
	if a.isTool {
		c.Host = cmp.Or(c.Host, "mcp") // With any host named, even a personal token acts as an agent.
	}
	if !a.withoutSession {
		c.Session = cmp.Or(a.settings.Session, a.shell.Session(), a.ownSession)
	}
	if !isLocal && c.Token == "" {
		stored, err := a.home.TokensFor(server)
		if c.Token = stored.For(a.isAgent()); err != nil || c.Token != "" {
			return c, err
		}
	}
	switch {
	case a.settings.ServerIsCheckouts:
		return c, domain.Errorf(domain.Unauthenticated, "%s names the Hub %s, and a token goes only to a Hub that you have named yourself",
			a.checkout.ConfigFile, server).
			Next("if you trust it, run `sinaris login %s`; or set SINARIS_SERVER to it, and SINARIS_TOKEN to a token that it issued", server)
	case c.Token != "":
		return c, nil
	case !isLocal:
		return c, noTokenFor(ctx, c)
	}
	tokens, err := a.home.LocalTokens()
	if c.Token = tokens.For(a.isAgent()); err == nil && c.Token == "" {
		err = domain.Errorf(domain.Unauthenticated, "the local Hub's tokens are gone from %s", a.home.Data).
			Next("stop the Hub and start it again, which writes new ones")
	}
	return c, err
}

// noTokenFor tells a Hub that is not there from one that the user has no token for.
func noTokenFor(ctx context.Context, c client.Client) error {
	if _, err := client.Call[struct{}](ctx, client.Client{Server: c.Server}, client.Get("/healthz", nil)); err != nil {
		return err
	}
	return domain.Errorf(domain.Unauthenticated, "there is no token for %s", c.Server).
		Next("run `sinaris login %s`, or set SINARIS_TOKEN to one that it issued", c.Server)
}

// server returns the Hub's address, and whether it is this home's own.
func (a *app) server(ctx context.Context) (address string, isLocal bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, startingPatience)
	defer cancel()
	if a.settings.Server == "" {
		local, err := hub.Find(ctx, a.home)
		return local.URL, true, err
	}
	named, err := config.ParseURL("server", a.settings.Server)
	if err != nil {
		return "", false, err
	}
	if config.IsLoopback(named.String()) {
		if local, err := hub.Find(ctx, a.home); err == nil && isSameHub(named, local.URL) {
			return local.URL, true, nil
		}
	}
	return named.String(), false, nil
}

func isSameHub(loopback *url.URL, local string) bool {
	own, err := url.Parse(local)
	return err == nil && own.Scheme == loopback.Scheme && own.Port() == loopback.Port()
}

func (a *app) workspaceUUID(ctx context.Context) (uuid.UUID, error) {
	c, err := a.connect(ctx)
	if err != nil {
		return uuid.Nil, err
	}
	return a.workspaceID(ctx, c)
}

func (a *app) workspaceID(ctx context.Context, c client.Client) (uuid.UUID, error) {
	if a.settings.Workspace == "" {
		return uuid.Nil, domain.Errorf(domain.NotFound, "%s is not in any workspace", a.checkout.Root).
			Next("run `sinaris init` in the repository, or pass --workspace")
	}
	if id, err := uuid.Parse(a.settings.Workspace); err == nil {
		return id, nil
	}
	return workspaceNamed(ctx, c, a.settings.Workspace)
}

func workspaceNamed(ctx context.Context, c client.Client, name string) (uuid.UUID, error) {
	var matches []uuid.UUID
	for cursor := new(""); cursor != nil; {
		page := domain.Page{Limit: domain.MaxPageSize, Cursor: *cursor}
		list, err := client.Call[domain.List[workspace.Workspace]](ctx, c, client.Get("/api/workspaces", page))
		if err != nil {
			return uuid.Nil, err
		}
		for _, candidate := range list.Items {
			if candidate.Name == name {
				matches = append(matches, candidate.ID)
			}
		}
		cursor = list.NextCursor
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
