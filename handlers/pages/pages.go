// Package pages serves the Hub's pages and takes their forms. A refused form comes back as it was typed.
package pages

import (
	"log/slog"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/sso"
)

const (
	workspaceRoute = "/workspaces/{" + gate.WorkspaceParam + "}"
	// longestRefresh keeps relative times true on a page where nothing happens.
	longestRefresh   = 30 * time.Second
	compressionLevel = 3
	rowsOnPage       = 100
)

// Config is what the pages need.
type Config struct {
	Services services.Set
	Gate     *gate.Gate
	// URL is the address at which people reach the Hub.
	URL *url.URL
	// IsHosted says that they sign in by a form, and not by a link from their own terminal.
	IsHosted bool
	// SSO is nil unless the Hub has an identity provider.
	SSO *sso.Provider
	Log *slog.Logger
}

// Pages is every page of the Hub.
type Pages struct {
	services services.Set
	gate     *gate.Gate
	public   *url.URL
	isHosted bool
	sso      *sso.Provider
	log      *slog.Logger
	static   staticFiles
	boards   *boardCache
}

// New returns the pages.
func New(c Config) (*Pages, error) {
	static, err := newStaticFiles()
	if err != nil {
		return nil, err
	}
	return &Pages{
		services: c.Services, gate: c.Gate, public: c.URL, isHosted: c.IsHosted, sso: c.SSO, log: c.Log,
		static: static, boards: newBoardCache(),
	}, nil
}

// Mount adds the pages' routes to router.
func (p *Pages) Mount(router chi.Router) {
	p.mountEvidence(router) // It is not compressed, as it serves ranges.

	r := router.With(middleware.Compress(compressionLevel))
	r.Get(staticRoute, p.static.ServeHTTP)
	p.mountSignIn(r)
	p.mountWorkspaces(r)
	p.mountFind(r)
	p.mountInbox(r)
	p.mountPlans(r)
	p.mountBoard(r)
	p.mountTasks(r)
	p.mountAgents(r)
	p.mountChannels(r)
	p.mountEvaluator(r)
	p.mountPipelines(r)
	p.mountMemory(r)
	p.mountActivity(r)
	p.mountSettings(r)
	p.mountMembers(r)
	p.mountApprovals(r)
	p.mountWebhooks(r)
	p.mountBilling(r)
	p.mountAudit(r)
	p.mountTokens(r)
	p.mountUsers(r)
}
