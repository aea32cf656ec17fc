// Package sso takes a browser to an OpenID Connect provider and back, by the authorization code flow with PKCE.
//
// All that must survive the trip is in a short-lived cookie, so the browser may come back to any Hub.
package sso

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/handlers/gate"
)

// CallbackPath is where the provider sends browsers back to.
const CallbackPath = "/sso/callback"

const (
	tripLifetime    = 10 * time.Minute
	providerTimeout = 10 * time.Second
)

// Config is what the operator has registered with the provider.
type Config struct {
	Issuer, ClientID, ClientSecret string
	// Domains are those whose people need no invitation.
	Domains []string
}

// Provider is the Hub's identity provider. It is first called when someone signs in, so that the Hub starts without it.
type Provider struct {
	config     Config
	callback   string
	cookie     gate.Cookie
	client     *http.Client
	log        *slog.Logger
	discovered atomic.Pointer[oidc.Provider]
}

// New returns the provider for the Hub at an address.
func New(config Config, hub *url.URL, log *slog.Logger) *Provider {
	return &Provider{
		config: config, callback: hub.JoinPath(CallbackPath).String(), cookie: gate.CookieFor(hub, "sso"),
		client: &http.Client{Timeout: providerTimeout}, log: log,
	}
}

// Errand is why a person set out.
type Errand struct {
	// Invitation is the secret of the link that they came by, if any.
	Invitation string
	// Next is the page that they were after.
	Next string
}

// Begin sends the browser to the provider.
func (p *Provider) Begin(w http.ResponseWriter, r *http.Request, errand Errand) error {
	flow, _, err := p.discover(r.Context())
	if err != nil {
		return err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	trip := url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "invitation": {errand.Invitation}, "next": {errand.Next}}
	p.keep(w, trip.Encode(), tripLifetime)
	http.Redirect(w, r, flow.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), http.StatusSeeOther)
	return nil
}

// Finish returns whom the provider vouches for, and the page that they were after.
func (p *Provider) Finish(w http.ResponseWriter, r *http.Request) (arrival access.Arrival, next string, err error) {
	trip, answer := url.Values{}, r.URL.Query()
	if cookie, err := r.Cookie(p.cookie.Name); err == nil {
		trip, _ = url.ParseQuery(cookie.Value) // What it cannot read has no state.
	}
	if !same(trip.Get("state"), answer.Get("state")) {
		return arrival, "", failed("this sign-in was not begun in this browser, or has taken too long")
	}
	p.keep(w, "", -time.Second)
	if answer.Has("error") {
		return arrival, trip.Get("next"), failed("the provider did not sign you in: %.100s", answer.Get("error"))
	}
	arrival = access.Arrival{Invitation: trip.Get("invitation"), Domains: p.config.Domains}
	arrival.Identity, err = p.identify(r.Context(), answer.Get("code"), trip)
	return arrival, trip.Get("next"), err
}

func (p *Provider) identify(ctx context.Context, code string, trip url.Values) (identity access.Identity, err error) {
	flow, provider, err := p.discover(ctx)
	if err != nil {
		return identity, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := flow.Exchange(ctx, code, oauth2.VerifierOption(trip.Get("verifier")))
	if err != nil {
		p.log.WarnContext(ctx, "the identity provider gave no token", "cause", withoutBody(err))
		return identity, failed("the provider gave no token for this sign-in")
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return identity, failed("the provider's token is not valid: %s", err)
	}
	if !same(trip.Get("nonce"), token.Nonce) {
		return identity, failed("the provider's token has the nonce of another sign-in")
	}
	var claims struct {
		Email string `json:"email"`
		// Some providers write it as a string.
		Verified any `json:"email_verified"`
	}
	if err := token.Claims(&claims); err != nil {
		return identity, failed("the provider's token is not valid: %s", err)
	}
	isVerified := claims.Verified == true || claims.Verified == "true"
	return access.Identity{Issuer: token.Issuer, Subject: token.Subject, Email: claims.Email, IsVerified: isVerified}, nil
}

func (p *Provider) discover(ctx context.Context) (flow *oauth2.Config, provider *oidc.Provider, err error) {
	if provider = p.discovered.Load(); provider == nil {
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.config.Issuer); err != nil {
			p.log.ErrorContext(ctx, "the identity provider cannot be discovered", "cause", err)
			return nil, nil, domain.Errorf(domain.HubUnreachable, "the Hub cannot reach its identity provider").Next("try again; the Hub's log has the cause")
		}
		p.discovered.Store(provider)
	}
	return &oauth2.Config{
		ClientID: p.config.ClientID, ClientSecret: p.config.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: p.callback, Scopes: []string{oidc.ScopeOpenID, "email"},
	}, provider, nil
}

func (p *Provider) keep(w http.ResponseWriter, value string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // It is secure wherever the Hub is.
		Name: p.cookie.Name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()), Secure: p.cookie.Secure, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

// withoutBody keeps of a provider's refusal its code alone, since the rest may repeat the secret that it was sent.
func withoutBody(err error) string {
	if refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err); isRefusal {
		return refusal.Response.Status + " " + refusal.ErrorCode
	}
	return err.Error()
}

func same(kept, given string) bool {
	return kept != "" && subtle.ConstantTimeCompare([]byte(kept), []byte(given)) == 1
}

func failed(format string, arguments ...any) error {
	return domain.Errorf(domain.Unauthenticated, format, arguments...).Next("try again")
}
