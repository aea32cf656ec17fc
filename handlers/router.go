// Package handlers is the Hub's HTTP surface. A handler decodes, makes one service call and encodes;
// the rules, and the checks of permission, are the services'.
package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/handlers/api"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/live"
	"github.com/sinaris/sinaris/handlers/pages"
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
}

// New returns the whole Hub. Its websockets and waits end when closing ends; other requests run to their end.
func New(closing context.Context, config Config) (http.Handler, error) {
	// Cookies ignore ports, so two Hubs on one machine would otherwise sign each other out.
	cookie := gate.Cookie{Name: "sinaris_session" + config.URL.Port(), Secure: config.URL.Scheme == "https"}
	gate := gate.New(config.Services, config.Pool, cookie)
	pages, err := pages.New(config.Services, gate, config.URL, config.Log)
	if err != nil {
		return nil, err
	}

	router := chi.NewRouter()
	router.Use(recoverPanics(config.Log), secureHeaders, refuseCrossOrigin(), endWaits(closing))
	router.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { writeOK(w) })
	router.Get("/readyz", ready(config.Pool))
	router.Method(http.MethodGet, api.WorkspacePath+"/ws", live.New(closing, config.Services.Feed, gate, config.Log))
	api.Mount(router, api.Config{Services: config.Services, Gate: gate, URL: config.URL, Version: config.Version, Log: config.Log})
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
