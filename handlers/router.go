// Package handlers is the Hub's HTTP surface. A handler decodes, makes one service call and encodes;
// the rules, and the checks of permission, are the services'.
package handlers

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.opentelemetry.io/otel/trace"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/handlers/api"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/live"
	"github.com/sinaris/sinaris/handlers/ops"
	"github.com/sinaris/sinaris/handlers/pages"
	"github.com/sinaris/sinaris/handlers/sso"
	"github.com/sinaris/sinaris/handlers/telemetry"
	"github.com/sinaris/sinaris/handlers/wire"
)

// Config is what the handlers need.
type Config struct {
	Services services.Set
	Pool     *pgxpool.Pool
	// URL is the address at which people reach the Hub.
	URL     *url.URL
	Version string
	Log     *slog.Logger
	// Patience, if set, is how long a slow client is waited for.
	Patience time.Duration
	Hosting
}

// Hosting is what an operator chooses. Its zero value suits a laptop.
type Hosting struct {
	IsHosted bool
	// TrustedProxies may say in X-Forwarded-For whom a request is from.
	TrustedProxies []netip.Prefix
	// RateLimit is how many requests one address may make in a minute, or 0 for any number.
	RateLimit int
	// MinimumCLI, if set, is the oldest version of sinaris that is served.
	MinimumCLI string
	// MetricsToken, if set, reads /metrics, as a Hub admin's token does.
	MetricsToken string
	// Traces, if set, gets a span for each request.
	Traces trace.TracerProvider
	// OIDC turns single sign-on on, if it has an issuer.
	OIDC sso.Config
}

// New returns the whole Hub. Its websockets and waits end when closing ends; other requests run to their end.
func New(closing context.Context, config Config) (http.Handler, error) {
	gate := gate.New(config.Services, config.Pool, gate.CookieFor(config.URL, "session"))
	var provider *sso.Provider
	if config.OIDC.Issuer != "" {
		provider = sso.New(config.OIDC, config.URL, config.Log)
	}
	pages, err := pages.New(pages.Config{Services: config.Services, Gate: gate, URL: config.URL, IsHosted: config.IsHosted, SSO: provider, Log: config.Log})
	if err != nil {
		return nil, err
	}

	router := chi.NewRouter()
	observer := telemetry.New(config.Pool, config.Traces, config.Log)
	patience := cmp.Or(config.Patience, usualPatience)
	router.Use(dropSlowClients(patience))
	router.Use(findClient(config.TrustedProxies), observer.Observe, recoverPanics(config.Log), secureHeaders(config.URL))
	router.Use(limitRate(config.RateLimit), refuseOldCLI(config.MinimumCLI), refuseCrossOrigin(), endWaits(closing))
	router.With(monitorsOnly(gate, config.MetricsToken, config.Log)).Get("/metrics", observer.ServeMetrics)
	router.Get(ops.Spec(ops.Health).Path(), func(w http.ResponseWriter, _ *http.Request) { writeOK(w) })
	router.Get(ops.Spec(ops.Ready).Path(), ready(config.Pool))
	router.Method(ops.Feed.Method(), ops.Feed.Path(), live.New(closing, config.Services.Feed, gate, config.Log))
	api.Mount(router, api.Config{Services: config.Services, Gate: gate, URL: config.URL, Version: config.Version, Log: config.Log, Patience: patience})
	pages.Mount(router)

	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/api/") {
			api.NoRoute(w, r)
			return
		}
		pages.NotFound(w, r)
	})
	router.MethodNotAllowed(api.WrongMethod)
	return router, nil
}

func ready(pool *pgxpool.Pool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := pool.Ping(r.Context()); err != nil {
			refusal := domain.Errorf(domain.HubUnreachable, "the Hub cannot reach its database").Next("see the Hub's log")
			(&wire.Failure{Refusal: refusal}).Write(w)
			return
		}
		writeOK(w)
	}
}

func writeOK(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write([]byte(`{"ok":true}` + "\n"))
}
