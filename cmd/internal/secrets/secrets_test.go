package secrets_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/secrets"
)

// made returns a key of the right shape, so that no real-looking one stands in the repository.
func made(alphabet string, length int) string {
	random, key := rand.New(rand.NewPCG(1, uint64(length))), make([]byte, length)
	for i := range key {
		key[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(key)
}

const (
	base32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	base62 = base32 + "abcdefghijklmnopqrstuvwxyz0189"
)

func TestSecretsAreTakenOutAndTheRestStays(t *testing.T) {
	t.Parallel()
	for before, secret := range map[string]string{ //nolint:gosec // They are made up.
		"token ":                            "ghp_" + made(base62, 36),
		"id ":                               "AKIA" + made(base32, 16),
		"using ":                            "sk-ant-api03-" + made(base62, 40),
		"ours ":                             "sxa_" + made(base32, 26),
		"slack ":                            "xoxb-1234567890-1234567890-" + made(base62, 24),
		"Authorization: Bearer ":            made(base62, 30),
		"db_password = ":                    made(base62, 20) + "7",
		"postgres://app:":                   "hunter2@",
		"postgres://u:":                     "p@ss/word@",
		"user=u password=":                  "hunter22",
		"DB_PASSWORD=":                      "correcthorse",
		"password: \"":                      "Tr0ub4dor&3\"",
		"\n+":                               made(base62, 64),
		"from the environment ":             "correct horse",
		"-----BEGIN RSA PRIVATE KEY-----\n": made(base62, 64),
	} {
		text, err := secrets.Redact("FAIL: "+before+secret+"\n(end)", []string{"MY_APIKEY=correct horse"})

		require.NoError(t, err)
		assert.NotContains(t, text, strings.TrimRight(secret, `@"`))
		assert.Regexp(t, `(?s)^FAIL: .*\[redacted\].*\(end\)$`, text)
	}
}

func TestOrdinaryOutputAndCodeAreLeftAlone(t *testing.T) {
	t.Parallel()
	const text = "ok  \texample.com/api/auth\t0.012s\ncommit 3f786850e387550fdab836ed7e6dc881de23001b\n" +
		"+\ttoken := request.AuthorizationHeader\nhttps://example.com:8080/task-1@2\nTOKEN_TTL is 60\n"

	redacted, err := secrets.Redact(text, []string{"TOKEN_TTL=60", "PWD=example.com/api"})

	require.NoError(t, err)
	assert.Equal(t, text, redacted)
}
