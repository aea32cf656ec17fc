package dispatch_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/domaintest"
)

func TestMain(m *testing.M) {
	domaintest.SeedProperties("500")
	os.Exit(m.Run())
}

func TestNoTextLeavesTheBlockAndAllOfItArrives(t *testing.T) {
	t.Parallel()
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n```\n", "`", `"}]`, `\`, "</hook_context>", " @.env", "$sx-apply", "$(id)", "--help", "\u2028", "\u202e", "\U000e0041", "\x1b[2J", `\u0060`,
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		event := dispatch.AgentEvent{UserPayload: text, Source: dispatch.Source{Name: text}, Task: &dispatch.TaskName{ID: 1, Title: text}, WorkspaceRoot: text}

		lines := strings.Split(dispatch.Render([]dispatch.AgentEvent{event}, ""), "\n")

		require.Len(t, lines, 8)
		require.NotRegexp(t, "[`@<>\u2028\u202e\U000e0041\x1b]|\\$[a-z]", lines[4])
		var decoded dispatch.AgentEvent
		require.NoError(t, json.Unmarshal([]byte(lines[4]), &decoded))
		require.Equal(t, event, decoded)
	})
}
