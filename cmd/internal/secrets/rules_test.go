package secrets_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/secrets/gitleaks"
)

// A rule is compiled only when a text has its keyword, so a broken one would otherwise first fail for a user.
func TestEveryRuleCompilesAndHasAKeyword(t *testing.T) {
	t.Parallel()
	rules, err := gitleaks.Rules()

	require.NoError(t, err)
	assert.Greater(t, len(rules), 200)
	for _, rule := range rules {
		_, err := regexp.Compile(rule.Regex)
		require.NoError(t, err, rule.ID)
		assert.NotEmpty(t, rule.Keywords, rule.ID)
	}
}
