package config

// Key describes one setting.
type Key struct {
	Name string
	// About is Markdown, and gives the default if there is one.
	About string
	// IsShared says that a checkout's file may set it.
	IsShared bool

	value *string
}

// Keys returns every setting: those of any command, and those that only a Hub reads.
func Keys() (ofCommands, ofHub []Key) {
	var none Settings
	return none.ofCommands(), none.ofHub()
}

func (s *Settings) ofCommands() []Key {
	return []Key{
		{"server", "the Hub; by default the local one. A checkout's file may not name one on loopback", true, &s.Server},
		{"workspace", "an id or a name; by default the checkout's", true, &s.Workspace},
		{"session", "an agent session's id or alias; by default from the host's variables", false, &s.Session},
		{"format", "`text` or `json`", true, &s.Format},
		{TestKey, "what [tests a pipeline's patch](pipelines.md#checks-and-rounds)", true, &s.TestCommand},
	}
}

func (s *Settings) ofHub() []Key {
	return []Key{
		{"listen", "by default `127.0.0.1:7411`, or a free port if that is taken", false, &s.Listen},
		{"public_url", "where people reach it; by default the address that it listens on", false, &s.PublicURL},
		{"database_url", "an outside Postgres; by default the Hub runs its own", false, &s.DatabaseURL},
		{
			"trusted_proxies", "the addresses or networks whose `X-Forwarded-For` is believed; without it, all who come through a proxy share one rate limit",
			false, &s.TrustedProxies,
		},
		{
			"rate_limit", "requests a minute from one address, on each Hub: `60000` if hosted, else none. While it is not `0`, 120 of them may be to sign in",
			false, &s.RateLimit,
		},
		{"minimum_cli", "a version such as `\"0.2.0\"`; an older `sinaris` is told to upgrade, with the code `gone`", false, &s.MinimumCLI},
		{"webhook_allow", "private addresses or networks that [webhooks](webhooks.md) may reach", false, &s.WebhookAllow},
		{"log_format", "`text`, the default, or `json`", false, &s.LogFormat},
		{"log_level", "`info` by default; `debug` adds a line for each request", false, &s.LogLevel},
		{"metrics_token", "a bearer token for `/metrics`", false, &s.MetricsToken},
		{"otlp_url", "an OTLP/HTTP collector for traces, such as `http://collector:4318`", false, &s.OTLPURL},
		{"oidc_issuer", "the provider for [single sign-on](hosting.md#single-sign-on)", false, &s.OIDCIssuer},
		{"oidc_client_id", "the Hub's id at that provider", false, &s.OIDCClientID},
		{"oidc_client_secret", "its secret there", false, &s.OIDCClientSecret},
		{"oidc_domains", "the email domains whose people need no invitation", false, &s.OIDCDomains},
	}
}
