package handlers

import (
	"crypto/subtle"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"
	"golang.org/x/mod/semver"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/pages"
	"github.com/sinaris/sinaris/handlers/wire"
)

// signInsAMinute bounds, for one address, the requests that need no token and cost a password's hash or a row.
const signInsAMinute = 120

func findClient(proxies []netip.Prefix) func(http.Handler) http.Handler {
	if len(proxies) == 0 {
		return middleware.ClientIPFromRemoteAddr
	}
	return middleware.ClientIPFromXFF(domain.Map(proxies, netip.Prefix.String)...)
}

// limitRate counts in this process, so each of several Hubs allows the whole limit.
func limitRate(limit int) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		if limit == 0 {
			return next
		}
		usual := byAddress(limit, "requests")(next)
		signIns := byAddress(signInsAMinute, "requests to sign in")(usual)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch path := r.URL.Path; {
			case path == "/healthz" || path == "/readyz":
				next.ServeHTTP(w, r)
			case path == "/api/logins" || pages.IsSignInPath(path):
				signIns.ServeHTTP(w, r)
			default:
				usual.ServeHTTP(w, r)
			}
		})
	}
}

func byAddress(limit int, what string) func(http.Handler) http.Handler {
	address := func(r *http.Request) (string, error) {
		return httprate.CanonicalizeIP(middleware.GetClientIP(r.Context())), nil
	}
	return httprate.LimitBy(limit, time.Minute, address, httprate.WithLimitHandler(func(w http.ResponseWriter, _ *http.Request) {
		refusal := domain.Errorf(domain.RateLimited, "this address has made its %d %s for this minute", limit, what).
			Next("wait a minute; the Hub's operator sets rate_limit and trusted_proxies").With(domain.Details{Limit: limit})
		(&wire.Failure{Refusal: refusal}).Write(w)
	}))
}

// refuseOldCLI lets pass a program that gives no version.
func refuseOldCLI(minimum string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if own := r.Header.Get(wire.VersionHeader); own != "" && semver.Compare("v"+own, "v"+minimum) < 0 {
				refusal := domain.Errorf(domain.Gone, "this sinaris is %.20s, which is too old for its Hub", own).Next("install %s or newer", minimum)
				(&wire.Failure{Refusal: refusal}).Write(w)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}

func monitorsOnly(gate *gate.Gate, token string, log *slog.Logger) func(http.Handler) http.Handler {
	admit := func(r *http.Request) error {
		given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if token != "" && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1 {
			return nil
		}
		actor, err := gate.ByToken(r)
		if err != nil {
			return err
		}
		return actor.Require(domain.Monitor)
	}
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := admit(r); err != nil {
				wire.Fail(r.Context(), log, err).Write(w)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}
