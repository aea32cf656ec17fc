// Package connect chooses the Hub that a command calls, and the token that it sends there.
//
// A stored token goes only to the Hub that issued it, and an agent never gets the personal one.
package connect

import (
	"context"
	"net/url"
	"os"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/ops"
)

// startTimeout is how long a command waits for a local Hub that is on its way up.
const startTimeout = 15 * time.Second

// Dialer goes by a user's settings and stored tokens.
type Dialer struct {
	Home     config.Home
	Settings config.Settings
	// ConfigFile is the checkout's, which a refusal names if the server came from there.
	ConfigFile string
}

// Dial is for [client.Connection].
func (d Dialer) Dial(ctx context.Context, isAgent bool) (client.Client, error) {
	server, isLocal, err := d.Server(ctx)
	if err != nil {
		return client.Client{}, err
	}
	token, err := d.token(ctx, server, isLocal, isAgent)
	return client.Client{Server: server, Token: token}, err
}

func (d Dialer) token(ctx context.Context, server string, isLocal, isAgent bool) (string, error) {
	given := os.Getenv("SINARIS_TOKEN")
	if !isLocal && given == "" {
		stored, err := d.Home.TokensFor(server)
		if token := stored.For(isAgent); err != nil || token != "" {
			return token, err
		}
	}
	switch {
	case d.Settings.ServerIsCheckouts:
		return "", domain.Errorf(domain.Unauthenticated, "%s names the Hub %s, and a token goes only to a Hub that you have named yourself", d.ConfigFile, server).
			Next("if you trust it, run `sinaris login %s`; or set SINARIS_SERVER to it, and SINARIS_TOKEN to a token that it issued", server)
	case given != "":
		return given, nil
	case !isLocal:
		return "", noTokenFor(ctx, server)
	}

	tokens, err := d.Home.LocalTokens()
	if err != nil {
		return "", err
	}
	if tokens.For(isAgent) == "" {
		return "", domain.Errorf(domain.Unauthenticated, "the local Hub's tokens are gone from %s", d.Home.Data).
			Next("stop the Hub and start it again, which writes new ones")
	}
	return tokens.For(isAgent), nil
}

// noTokenFor tells a Hub that is not there from one that the user has no token for.
func noTokenFor(ctx context.Context, server string) error {
	if _, err := ops.Health.Call(ctx, client.Client{Server: server}); err != nil {
		return err
	}
	return domain.Errorf(domain.Unauthenticated, "there is no token for %s", server).
		Next("run `sinaris login %s`, or set SINARIS_TOKEN to one that it issued", server)
}

// Server returns the Hub's address, and whether it is this home's own.
func (d Dialer) Server(ctx context.Context) (address string, isLocal bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if d.Settings.Server == "" {
		local, err := hub.Find(ctx, d.Home)
		return local.URL, true, err
	}
	named, err := config.ParseURL("server", d.Settings.Server)
	if err != nil {
		return "", false, err
	}
	if config.IsLoopback(named.String()) {
		if local, err := hub.Find(ctx, d.Home); err == nil && isSameHub(named, local.URL) {
			return local.URL, true, nil
		}
	}
	return named.String(), false, nil
}

// ReadyServer is [Dialer.Server] for a Hub that must also say that it is ready.
func (d Dialer) ReadyServer(ctx context.Context) (address string, isLocal bool, err error) {
	if address, isLocal, err = d.Server(ctx); err != nil {
		return address, isLocal, err
	}
	_, err = ops.Ready.Call(ctx, client.Client{Server: address})
	return address, isLocal, err
}

// RemoteServer returns the Hub's address as a runner's checkouts record it: empty for the home's own, whose port can change.
func (d Dialer) RemoteServer(ctx context.Context) string {
	if address, isLocal, _ := d.Server(ctx); !isLocal {
		return address
	}
	return ""
}

func isSameHub(loopback *url.URL, local string) bool {
	own, err := url.Parse(local)
	return err == nil && own.Scheme == loopback.Scheme && own.Port() == loopback.Port()
}
