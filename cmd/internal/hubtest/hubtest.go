// Package hubtest runs a Hub inside a test: the real router and services, on a loopback server, over a database of its own.
// A package that uses it calls dbtest.Main from its TestMain.
package hubtest

import (
	"log/slog"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/handlers"
)

// Hub is a local Hub with one workspace. Its World sets a scene and moves the clock, with no HTTP in between.
type Hub struct {
	*domaintest.World
	URL         string
	WorkspaceID string
	// Tokens are the owner's.
	Tokens config.Tokens
}

// Start returns a Hub that serves until the test ends.
func Start(tb testing.TB) *Hub {
	tb.Helper()
	world := domaintest.New(tb)
	world.RunFeed()

	server := httptest.NewUnstartedServer(nil)
	tb.Cleanup(server.Close)
	address := &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
	handler, err := handlers.New(tb.Context(), handlers.Config{
		Services: world.Set, Pool: world.Pool, URL: address, Version: version.Public, Log: slog.New(slog.NewTextHandler(tb.Output(), nil)),
	})
	require.NoError(tb, err)
	server.Config.Handler = handler
	server.Start()

	personal, err := world.Access.CreateToken(tb.Context(), world.Person, access.TokenRequest{Name: "CLI"})
	require.NoError(tb, err)
	agent, err := world.Access.CreateToken(tb.Context(), world.Person, access.TokenRequest{Name: "CLI for agents", Agent: true})
	require.NoError(tb, err)
	return &Hub{
		World: world, URL: server.URL, WorkspaceID: world.Person.Workspace.ID.String(),
		Tokens: config.Tokens{Personal: personal.Secret, Agent: agent.Secret},
	}
}
