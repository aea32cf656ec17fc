// Package config finds the user's folders, settings and stored tokens.
package config

import (
	"cmp"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// Settings are the values in force for one command. Each has a key in the settings files,
// the variable SINARIS_KEY, and a flag.
type Settings struct {
	Server      string
	Workspace   string
	Session     string
	Format      string
	DatabaseURL string
	Listen      string
	PublicURL   string
	// TestCommand is only what a flag or a variable gives, since a checkout's is read from a task's target. UsersTestCommand comes last.
	TestCommand, UsersTestCommand string
	Operator

	// Unknown are the keys of the user's file that are no setting.
	Unknown []string
	// ServerIsCheckouts says that Server came from the checkout's file, which is someone else's text.
	ServerIsCheckouts bool
	// CheckoutsWorkspace is what the checkout's file names, whether or not something overrides it.
	CheckoutsWorkspace string
}

// Operator holds the settings that only a Hub reads. They have no flags, and a list has commas.
type Operator struct {
	TrustedProxies, RateLimit, MinimumCLI, WebhookAllow     string
	LogFormat, LogLevel, MetricsToken, OTLPURL              string
	OIDCIssuer, OIDCClientID, OIDCClientSecret, OIDCDomains string
}

// Load layers the user's file, the checkout's file, the environment and the flags; the later wins.
// checkoutFile may be empty, and flag returns "" for a flag that was not given.
func Load(home Home, checkoutFile string, flag func(name string) string) (Settings, error) {
	user, err := readSettingsFile(filepath.Join(home.Config, "config.toml"))
	if err != nil {
		return Settings{}, err
	}
	checkout, err := readSettingsFile(checkoutFile)
	if err != nil {
		return Settings{}, err
	}

	settings := Settings{CheckoutsWorkspace: checkout.text("workspace"), Unknown: user.keys()}
	for _, s := range append(settings.ofCommands(), settings.ofHub()...) {
		settings.Unknown = slices.DeleteFunc(settings.Unknown, func(key string) bool { return key == s.Name })
		own, shared := user.textOrList(s.Name), ""
		if s.IsShared {
			shared = checkout.text(s.Name)
		}
		given := cmp.Or(flag(strings.ReplaceAll(s.Name, "_", "-")), os.Getenv("SINARIS_"+strings.ToUpper(s.Name)))
		*s.value = cmp.Or(given, shared, own)
		switch s.value {
		case &settings.Server:
			settings.ServerIsCheckouts = given == "" && shared != "" && shared != own
		case &settings.TestCommand:
			settings.TestCommand, settings.UsersTestCommand = given, own
		}
	}
	if settings.ServerIsCheckouts && IsLoopback(settings.Server) {
		return Settings{}, domain.Errorf(domain.Invalid, "%s names a server on this machine, which a shared file may not", checkoutFile).
			Next("remove its server line: the local Hub is found without one")
	}
	return settings, nil
}

// IsLoopback reports whether a URL points at this machine.
func IsLoopback(server string) bool {
	parsed, err := url.Parse(server)
	if err != nil {
		return false
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().IsLoopback() || address.IsUnspecified()
	}
	return host == "" || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// ParseURL checks the address of a Hub, which the named setting gave.
func ParseURL(name, address string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "" || parsed.Path != "" {
		return nil, domain.Errorf(domain.Usage, "the %s %q is not the address of a Hub", name, address).
			Next("write it as https://hub.example.com, with no path")
	}
	return parsed, nil
}
