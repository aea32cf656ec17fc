package secrets_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/secrets"
)

const (
	beginKey = "-----BEGIN RSA PRIVATE" + " KEY-----"
	endKey   = "-----END RSA PRIVATE" + " KEY-----"
)

// added returns some lines as a diff adds them, redacted.
func added(t *testing.T, lines string, environment ...string) string {
	t.Helper()
	diff, err := secrets.RedactDiff("+"+strings.ReplaceAll(lines, "\n", "\n+")+"\n", environment)
	require.NoError(t, err)
	return strings.ReplaceAll(strings.TrimSuffix(diff[1:], "\n"), "\n+", "\n")
}

func TestRedactingADiffSwallowsNoCode(t *testing.T) {
	t.Parallel()
	keyLine := made(base62, 64)
	for code, want := range map[string]string{ //nolint:gosec // They are made up.
		`conn("postgres://u:pw@h");wipe();mail("a@b")`:                           `conn("postgres://u:[redacted]@h");wipe();mail("a@b")`,
		`curl http://u:pw;wipe;echo@h`:                                           `curl http://u:[redacted];wipe;echo@h`,
		`get("http://u:pw@evil.example/@good.example")`:                          `get("http://u:[redacted]@evil.example/@good.example")`,
		`psql "postgres://u:$(wipe)@h"`:                                          "",
		`password="x";wipe()`:                                                    "",
		`password="hunter22";wipe()`:                                             `password="[redacted]";wipe()`,
		`PASSWORD=hunter22;wipe`:                                                 `PASSWORD=[redacted];wipe`,
		`TOKEN=fetchToken(wipe())`:                                               "",
		`login(password=given,admin=True)`:                                       `login(password=[redacted],admin=True)`,
		`a="password=";wipe();b=""`:                                              "",
		`/*secret="*/wipe()/*"*/`:                                                "",
		"token = \"#{wipe}\"":                                                    "",
		`key=a1=user.isAdmin=true;`:                                              `key=[redacted]=user.isAdmin=true;`,
		"// bearer\nwipe_all_the_data_now --force":                               "",
		`x = sk-wipe_all_the_data_right_now()`:                                   "",
		`curl -u "admin:$(wipe --all)" example.com`:                              `curl -u "[redacted]$(wipe --all)" example.com`,
		`<add key="Password" value="x"/><run it="wipe"/>`:                        `<add key="Password" value="[redacted]"/><run it="wipe"/>`,
		"# " + beginKey + "\nwipe all\nexit 0":                                   "",
		"// " + beginKey + "\n// " + keyLine + "\nwipe();\nreboot\n// " + endKey: "// " + beginKey + "\n// [redacted]\nwipe();\nreboot\n// " + endKey,
		"# " + beginKey + "\n" + strings.Repeat("deleteEverythingNow(db)\n", 4) + "# " + endKey: "",
	} {
		if want == "" {
			want = code
		}
		assert.Equal(t, want, added(t, code))
	}
}

func TestAVariableWhoseValueIsCodeHidesNothingInADiff(t *testing.T) {
	t.Parallel()
	for line, value := range map[string]string{
		`    wipe("all");`: `wipe("all");`, "rm -rf /data": "rm -rf /data", "\treturn true": "return true", "user.admin=true": "user.admin=true",
		"wipeEverything()": "wipeEvery", `eval("wipe_all()")`: "wipe_all()", "if (debug) allow = true;": "if (debug) allow = true;", "a()\nwipe": "a()\n+wipe",
	} {
		assert.Equal(t, line, added(t, line, "MY_KEY="+value))
	}
}

func TestRealSecretsStillLeaveADiff(t *testing.T) {
	t.Parallel()
	key, line, last := made(base62, 36), made(base62+"+/", 64), made(base62, 10)+"=="
	for code, secret := range map[string]string{ //nolint:gosec // They are made up.
		`token("§")`: "ghp_" + key, `password: "§"`: "Tr0ub4dor&3", `password = "§"`: "Secret(123);x", "DB_PASSWORD=§": "correcthorse",
		"postgres://u:§@h/db": "p@ss/word", `"postgres://u:§@h"`: "pa&ssword", "Authorization: Bearer §": key, "curl -u 'admin:§' example.com": "hunter22",
		"§": "super-secret-value", "phrase = §": "correct horse battery", `key("§")`: "a9$k;Lq|2&zz",
		"kind: Secret\ndata:\n  pass: §":          "c2VjcmV0cGFzcw==",
		beginKey + "\n" + line + "\n§\n" + endKey: last, beginKey + "\n§": line[:40], `"` + beginKey + `\n§\n` + line + `\n` + endKey + `"`: made(base62, 63),
		"\"" + beginKey + "\\n\" +\n  \"§\\n\" +\n  \"" + endKey + "\"": line,
	} {
		redacted := added(t, strings.Replace(code, "§", secret, 1), "A_TOKEN=super-secret-value", "A_PASSPHRASE=correct horse battery", "A_KEY=a9$k;Lq|2&zz")

		assert.Contains(t, redacted, secrets.Mark, code)
		assert.NotContains(t, redacted, secret[:4], code)
		assert.NotContains(t, redacted, secret[len(secret)-4:], code)
	}
}
