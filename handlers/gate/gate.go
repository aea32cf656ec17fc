// Package gate works out who a request comes from, and lets that actor into the workspace that it names.
package gate

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/alexedwards/scs/pgxstore"
	"github.com/alexedwards/scs/v2"
	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/handlers/wire"
)

// WorkspaceParam is the route parameter that names a workspace.
const WorkspaceParam = "workspaceId"

const (
	browserSessionLifetime = 30 * 24 * time.Hour
	userKey                = "user"
	epochKey               = "epoch"
	tokenKey               = "token"
)

// Gate admits requests.
type Gate struct {
	services services.Set
	browsers *scs.SessionManager
}

// Cookie says how a cookie is set.
type Cookie struct {
	Name   string
	Secure bool
}

// CookieFor names a cookie of the Hub at an address. Cookies ignore ports, so two Hubs on one machine would otherwise share it.
func CookieFor(hub *url.URL, purpose string) Cookie {
	cookie := Cookie{Name: "sinaris_" + purpose + hub.Port(), Secure: hub.Scheme == "https"}
	if cookie.Secure {
		// Browsers let no other host of the domain set a cookie that is so named.
		cookie.Name = "__Host-" + cookie.Name
	}
	return cookie
}

// New returns a gate whose browser sessions are kept in Postgres.
func New(services services.Set, pool *pgxpool.Pool, cookie Cookie) *Gate {
	browsers := &scs.SessionManager{
		Store:            pgxstore.NewWithConfig(pool, pgxstore.Config{TableName: "browser_sessions"}),
		Codec:            scs.GobCodec{},
		Lifetime:         browserSessionLifetime,
		HashTokenInStore: true,
		Cookie: scs.SessionCookie{
			Name: cookie.Name, Secure: cookie.Secure, Path: "/", HttpOnly: true, Persist: true, SameSite: http.SameSiteLaxMode,
		},
	}
	return &Gate{services: services, browsers: browsers}
}

// ByToken returns the actor of a request that carries a bearer token.
func (g *Gate) ByToken(r *http.Request) (domain.Actor, error) {
	admission := g.admissionOf(r)
	if secret, isBearer := bearerSecret(r); isBearer {
		admission.ReadAhead(r.Context(), secret)
	}
	return admit(r, admission, tokenHolder)
}

// ByCookie returns the actor of a request from a signed-in browser.
func (g *Gate) ByCookie(r *http.Request) (domain.Actor, error) {
	return admit(r, g.admissionOf(r), g.browserUser)
}

// Watcher returns the actor of a socket, which may have a token or a cookie. It acts as no session,
// so that merely listening keeps no lease alive.
func (g *Gate) Watcher(r *http.Request) (domain.Actor, error) {
	if r.Header.Get("Authorization") != "" {
		return enter(r, g.admissionOf(r), tokenHolder)
	}
	return enter(r, g.admissionOf(r), g.browserUser)
}

// identifier says who sent a request.
type identifier func(*http.Request, *services.Admission) (domain.Actor, error)

func (g *Gate) admissionOf(r *http.Request) *services.Admission {
	return g.services.Admission(chi.URLParam(r, WorkspaceParam), r.Header.Get(wire.SessionHeader))
}

func admit(r *http.Request, admission *services.Admission, identify identifier) (domain.Actor, error) {
	actor, err := enter(r, admission, identify)
	if err != nil || actor.Workspace == nil {
		return actor, err
	}
	return admission.Attach(r.Context(), actor)
}

func enter(r *http.Request, admission *services.Admission, identify identifier) (domain.Actor, error) {
	actor, err := identify(r, admission)
	if err != nil || !isInWorkspace(r) {
		return actor, err
	}
	return admission.Enter(r.Context(), actor)
}

func bearerSecret(r *http.Request) (secret string, isBearer bool) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(secret), strings.EqualFold(scheme, "Bearer")
}

func tokenHolder(r *http.Request, admission *services.Admission) (domain.Actor, error) {
	secret, isBearer := bearerSecret(r)
	if !isBearer {
		return domain.Actor{}, domain.NotSignedIn()
	}
	actor, err := admission.Authenticate(r.Context(), secret)
	if err != nil {
		return domain.Actor{}, err
	}
	// Outside a workspace no session can be looked up, so naming one is taken as an agent's doing.
	namesSession := r.Header.Get(wire.SessionHeader) != "" && !isInWorkspace(r)
	if namesSession || r.Header.Get(wire.HostHeader) != "" {
		actor.Kind = domain.Agent
	}
	return actor, nil
}

func (g *Gate) browserUser(r *http.Request, _ *services.Admission) (domain.Actor, error) {
	ctx, err := g.loadBrowser(r)
	if err != nil {
		return domain.Actor{}, err
	}
	user, err := uuid.Parse(g.browsers.GetString(ctx, userKey))
	if err != nil {
		return domain.Actor{}, domain.Errorf(domain.Unauthenticated, "this browser is not signed in").Next("sinaris hub login")
	}
	token, _ := uuid.Parse(g.browsers.GetString(ctx, tokenKey)) // A password has none.
	return g.services.Access.SignedIn(ctx, access.SignIn{User: user, Epoch: g.browsers.GetInt(ctx, epochKey), Token: domain.Optional(token)})
}

func isInWorkspace(r *http.Request) bool {
	return slices.Contains(chi.RouteContext(r.Context()).URLParams.Keys, WorkspaceParam)
}

// SignIn starts a browser session for a user, under a new token.
func (g *Gate) SignIn(w http.ResponseWriter, r *http.Request, signIn access.SignIn) error {
	ctx, err := g.loadBrowser(r)
	if err != nil {
		return err
	}
	if err := g.browsers.RenewToken(ctx); err != nil {
		return err
	}
	g.browsers.Put(ctx, userKey, signIn.User.String())
	g.browsers.Put(ctx, epochKey, signIn.Epoch)
	g.browsers.Put(ctx, tokenKey, domain.ValueOr(signIn.Token, uuid.Nil).String())
	token, expiry, err := g.browsers.Commit(ctx)
	if err != nil {
		return err
	}
	g.browsers.WriteSessionCookie(ctx, w, token, expiry)
	return nil
}

// SignOut ends the request's browser session.
func (g *Gate) SignOut(w http.ResponseWriter, r *http.Request) error {
	ctx, err := g.loadBrowser(r)
	if err != nil {
		return err
	}
	g.browsers.WriteSessionCookie(ctx, w, "", time.Time{})
	return g.browsers.Destroy(ctx)
}

func (g *Gate) loadBrowser(r *http.Request) (context.Context, error) {
	var token string
	if cookie, err := r.Cookie(g.browsers.Cookie.Name); err == nil {
		token = cookie.Value
	}
	return g.browsers.Load(r.Context(), token)
}
