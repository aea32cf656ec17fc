package hub

import (
	"cmp"
	"io"
	"log/slog"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers"
	"github.com/sinaris/sinaris/handlers/sso"
)

// hostedRateLimit is ten requests a second for each of 100 agents behind one address.
const hostedRateLimit = 60_000

// operation is an operator's settings, understood.
type operation struct {
	handlers.Hosting
	webhookAllow []netip.Prefix
}

func readOperation(s config.Operator, isHosted bool) (o operation, err error) {
	o.IsHosted, o.MetricsToken, o.MinimumCLI = isHosted, s.MetricsToken, strings.TrimPrefix(s.MinimumCLI, "v")
	if o.MinimumCLI != "" && !semver.IsValid("v"+o.MinimumCLI) {
		return o, badSetting("minimum_cli", s.MinimumCLI, "give a version such as 0.2.0")
	}
	if isHosted {
		o.RateLimit = hostedRateLimit
	}
	if s.RateLimit != "" {
		if o.RateLimit, err = strconv.Atoi(s.RateLimit); err != nil || o.RateLimit < 0 {
			return o, badSetting("rate_limit", s.RateLimit, "give the requests that an address may make in a minute, or 0 for no limit")
		}
	}
	if o.TrustedProxies, err = readNetworks("trusted_proxies", s.TrustedProxies); err != nil {
		return o, err
	}
	if o.webhookAllow, err = readNetworks("webhook_allow", s.WebhookAllow); err != nil {
		return o, err
	}
	if o.OIDC, err = readOIDC(s); err != nil {
		return o, err
	}
	return o, checkAddress("otlp_url", s.OTLPURL)
}

func readOIDC(s config.Operator) (sso.Config, error) {
	oidc := sso.Config{Issuer: s.OIDCIssuer, ClientID: s.OIDCClientID, ClientSecret: s.OIDCClientSecret}
	oidc.Domains = domain.Map(listOf(strings.ToLower(s.OIDCDomains)), func(name string) string { return strings.TrimPrefix(name, "@") })
	switch {
	case (oidc.Issuer == "") != (oidc.ClientID == ""):
		return oidc, domain.Errorf(domain.Usage, "single sign-on needs both oidc_issuer and oidc_client_id").Next("set the other too, or neither")
	case strings.HasPrefix(oidc.Issuer, "http:") && !config.IsLoopback(oidc.Issuer):
		return oidc, badSetting("oidc_issuer", oidc.Issuer, "use https: whoever could change its answers could sign in as anyone")
	}
	return oidc, checkAddress("oidc_issuer", oidc.Issuer)
}

func checkAddress(key, text string) error {
	if address, err := url.Parse(text); text != "" && (err != nil || address.Host == "" || !strings.HasPrefix(address.Scheme, "http")) {
		return badSetting(key, text, "give a URL that starts with https:// or http://")
	}
	return nil
}

func readNetworks(key, list string) (networks []netip.Prefix, err error) {
	for _, text := range listOf(list) {
		network, err := netip.ParsePrefix(text)
		if address, notAlone := netip.ParseAddr(text); notAlone == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, badSetting(key, text, "list addresses or networks, such as 10.0.0.0/8, 127.0.0.1")
		}
		networks = append(networks, network)
	}
	return networks, nil
}

func listOf(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

// NewLog returns the log that the settings ask for.
func NewLog(out io.Writer, s config.Operator) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(cmp.Or(s.LogLevel, "info"))) != nil {
		return nil, badSetting("log_level", s.LogLevel, "use debug, info, warn or error")
	}
	switch options := (&slog.HandlerOptions{Level: level}); strings.ToLower(s.LogFormat) {
	case "", "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(out, options)), nil
	default:
		return nil, badSetting("log_format", s.LogFormat, "use text or json")
	}
}

func badSetting(key, value, advice string) error {
	return domain.Errorf(domain.Usage, "the setting %s (SINARIS_%s) cannot be %q", key, strings.ToUpper(key), value).Next("%s", advice)
}
