package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/config"
)

func load(t *testing.T, user, checkout string, flags map[string]string) (config.Settings, error) {
	t.Helper()
	home, checkoutFile := config.Home{Config: t.TempDir()}, filepath.Join(t.TempDir(), "config.toml")
	require.NoError(t, os.WriteFile(filepath.Join(home.Config, "config.toml"), []byte(user), 0o600))
	require.NoError(t, os.WriteFile(checkoutFile, []byte(checkout), 0o600))
	return config.Load(home, checkoutFile, func(name string) string { return flags[name] })
}

func TestTheLaterLayerWinsAndACheckoutSetsOnlyWhatIsSafeToShare(t *testing.T) {
	t.Setenv("SINARIS_FORMAT", "environment")
	t.Setenv("SINARIS_SERVER", "environment")
	for _, unset := range []string{"WORKSPACE", "SESSION", "DATABASE_URL", "LISTEN", "PUBLIC_URL"} {
		t.Setenv("SINARIS_"+unset, "")
	}
	everyKey := func(layer string) (file string) {
		for _, key := range []string{"server", "format", "workspace", "session", "database_url"} {
			file += key + ` = "` + layer + "\"\r\n"
		}
		return "\ufeff" + file
	}

	settings, err := load(t, everyKey("user"), everyKey("checkout"), map[string]string{"server": "flag"})

	require.NoError(t, err)
	assert.Equal(t, config.Settings{
		Server: "flag", Format: "environment", Workspace: "checkout", Session: "user", DatabaseURL: "user", CheckoutsWorkspace: "checkout",
		Unknown: []string{},
	}, settings)
}

func TestAFileThatDoesNotParseIsNamed(t *testing.T) {
	t.Parallel()
	_, err := load(t, "", "workspace = unquoted", nil)
	assert.ErrorContains(t, err, "config.toml:1 cannot be read")
}

func TestNumbersAndListsBecomeTextAndUnknownKeysAreListed(t *testing.T) {
	t.Setenv("SINARIS_RATE_LIMIT", "")
	t.Setenv("SINARIS_TRUSTED_PROXIES", "")
	const file = "rate_limit = 60\ntrusted_proxies = ['10.0.0.0/8', '::1']\nsever = 'x'\n[empty]\n[hub.log]\nlevel = 'debug'\n"

	settings, err := load(t, file, "", nil)

	require.NoError(t, err)
	assert.Equal(t, config.Operator{RateLimit: "60", TrustedProxies: "10.0.0.0/8,::1"}, settings.Operator)
	assert.Equal(t, []string{"empty", "hub.log.level", "sever"}, settings.Unknown)
}
