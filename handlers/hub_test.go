package handlers_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/handlers"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// hub is the handlers on a loopback server.
type hub struct {
	*domaintest.World
	t   *testing.T
	url string
	// api and pages are the roots of the workspace's routes.
	api, pages string
	close      context.CancelFunc
}

func newHub(t *testing.T, changes ...func(*handlers.Config)) *hub {
	t.Helper()
	h := &hub{World: domaintest.New(t), t: t}
	h.RunFeed()
	server := httptest.NewUnstartedServer(nil)
	h.url = "http://" + server.Listener.Addr().String()
	h.pages = "/workspaces/" + h.Person.Workspace.ID.String()
	h.api = "/api" + h.pages
	address, err := url.Parse(h.url)
	require.NoError(t, err)

	var closing context.Context
	closing, h.close = context.WithCancel(t.Context())
	config := handlers.Config{Services: h.Set, Pool: h.Pool, URL: address, Version: "test", Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	for _, change := range changes {
		change(&config)
	}
	server.Config.Handler, err = handlers.New(closing, config)
	require.NoError(t, err)
	server.Start()
	t.Cleanup(server.Close)
	return h
}

// caller is a program or a browser.
type caller struct {
	hub    *hub
	client *http.Client
	header http.Header
}

func (h *hub) anonymous() caller {
	jar, err := cookiejar.New(nil)
	require.NoError(h.t, err)
	return caller{hub: h, client: &http.Client{Jar: jar}, header: http.Header{}}
}

func (h *hub) withToken(user domain.Actor, request access.TokenRequest) caller {
	request.Name = "test"
	token, err := h.Access.CreateToken(h.t.Context(), user, request)
	require.NoError(h.t, err)
	return h.anonymous().with("Authorization", "Bearer "+token.Secret)
}

func (h *hub) owner() caller {
	return h.withToken(h.Person, access.TokenRequest{})
}

func (h *hub) browser(user domain.Actor) caller {
	link, err := h.Access.CreateLoginLink(h.t.Context(), user)
	require.NoError(h.t, err)
	browser := h.anonymous()
	require.Equal(h.t, http.StatusOK, browser.do("GET", link, "").status)
	return browser
}

func (c caller) with(name, value string) caller {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (c caller) do(method, path, body string) reply {
	t := c.hub.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, c.hub.url+path, strings.NewReader(body))
	require.NoError(t, err)
	request.Header = c.header.Clone()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded") // As curl and browsers do.
	response, err := c.client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return reply{status: response.StatusCode, header: response.Header, body: string(content)}
}

// code returns the code of a refusal, and "" for a success. Any other body fails the test.
func (r reply) code(t *testing.T) domain.Code {
	t.Helper()
	var envelope struct {
		OK    bool
		Error domain.Error
	}
	require.NoError(t, json.Unmarshal([]byte(r.body), &envelope), r.body)
	require.Equal(t, envelope.OK, r.status == http.StatusOK, r.body)
	return envelope.Error.Code
}

type operation struct{ method, path string }

// operations returns every route of the OpenAPI document.
func (h *hub) operations() (operations []operation) {
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	require.NoError(h.t, json.Unmarshal([]byte(h.anonymous().do("GET", "/api/openapi.json", "").body), &document))
	for path, methods := range document.Paths {
		for method := range methods {
			operations = append(operations, operation{strings.ToUpper(method), path})
		}
	}
	require.Greater(h.t, len(operations), 25)
	return operations
}

func (o operation) in(workspace, id string) string {
	return strings.NewReplacer("{workspaceId}", workspace, "{id}", id).Replace(o.path)
}
