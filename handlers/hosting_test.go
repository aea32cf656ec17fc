package handlers_test

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/handlers"
)

func TestTheRateLimitBelievesOnlyATrustedProxy(t *testing.T) {
	t.Parallel()
	for proxy, second := range map[string]domain.Code{"127.0.0.0/8": "", "10.0.0.0/8": domain.RateLimited} {
		h := newHub(t, func(config *handlers.Config) {
			config.RateLimit, config.TrustedProxies = 2, []netip.Prefix{netip.MustParsePrefix(proxy)}
		})
		from := func(address string) reply {
			return h.owner().with("X-Forwarded-For", "192.0.2.9, "+address).do("GET", "/api/version", "")
		}
		assert.Empty(t, from("192.0.2.1").code(t))
		assert.Empty(t, from("192.0.2.1").code(t))

		refused := from("192.0.2.1")

		assert.Equal(t, domain.RateLimited, refused.code(t))
		assert.NotEmpty(t, refused.header.Get("Retry-After"))
		assert.Equal(t, second, from("192.0.2.2").code(t))
		assert.Empty(t, h.anonymous().do("GET", "/readyz", "").code(t))
	}
}

func TestMetricsAreForTheirTokenOrAHubAdmin(t *testing.T) {
	t.Parallel()
	h := newHub(t, func(config *handlers.Config) { config.MetricsToken = "scraper" })
	h.browser(h.Person).dial("0")
	metrics := func(c caller) reply { return c.do("GET", "/metrics", "") }

	assert.Equal(t, domain.Unauthenticated, metrics(h.anonymous()).code(t))
	assert.Equal(t, domain.Unauthenticated, metrics(newHub(t).anonymous().with("Authorization", "Bearer ")).code(t))
	assert.Equal(t, domain.Forbidden, metrics(h.withToken(h.WithRole("ada", domain.Admin), access.TokenRequest{})).code(t))
	assert.Equal(t, http.StatusOK, metrics(h.owner()).status)

	scraped := metrics(h.anonymous().with("Authorization", "Bearer scraper")).body
	assert.Contains(t, scraped, `sinaris_http_request_duration_seconds_count{route="GET /login/{secret}",status="303"} 1`)
	assert.Contains(t, scraped, "sinaris_websockets 1")
}

func TestAHubBehindTLSKeepsItsCookieToIt(t *testing.T) {
	t.Parallel()
	h := newHub(t, func(config *handlers.Config) { config.URL.Scheme = "https" })
	link, err := h.Access.CreateLoginLink(t.Context(), h.Person)
	require.NoError(t, err)
	browser := h.anonymous()
	browser.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

	header := browser.do("GET", link, "").header

	assert.Regexp(t, `^__Host-.*; HttpOnly; Secure; SameSite=Lax`, header.Get("Set-Cookie"))
	assert.NotEmpty(t, header.Get("Strict-Transport-Security"))
}
