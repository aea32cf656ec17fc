package specialist_test

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/specialist"
	"github.com/sinaris/sinaris/domain/pipeline"
)

const validAnswer = `{"result": {"summary": "s", "confidence": 1, "verdict": "approve",
	"findings": [{"severity": "note", "message": "m", "line": "3-5"}], "checks": [{"command": "true"}]}}`

// consult returns all that the model was told after its assignment.
func consult(t *testing.T, tools []specialist.Tool, answers ...string) (output pipeline.Output, told string, err error) {
	t.Helper()
	c := specialist.Consultation{Specialist: specialist.Specialist{Returns: specialist.Review}, Tools: tools}
	c.Ask = func(_ context.Context, request llm.Request) (llm.Reply, error) {
		told += request.Messages[len(request.Messages)-1].Content
		return llm.Reply{Text: answers[len(request.Messages)/2]}, nil
	}
	output, err = c.Run(t.Context())
	return output, told, err
}

func TestAMalformedAnswerGetsOneRepair(t *testing.T) {
	t.Parallel()
	for answer, fault := range map[string]string{
		"Looks fine": "no JSON", `{"result": {`: "JSON is wrong", `{"result": {"confidence": 1}}`: "summary", `{"result": {"summary": "s"}}`: "confidence",
		`{"result": {"summary": "s", "confidence": 90}}`: "from 0 to 1", `{"result": {"summary": "s", "confidence": 1, "verdict": "ok"}}`: "verdict",
		`{"result": {"summary": "\u0000", "confidence": 1}}`: "NUL",
	} {
		output, told, err := consult(t, nil, answer, "<think>{hm}</think>As `if x { y }` is fine:\n```json\n"+validAnswer+"\n```")
		require.NoError(t, err)
		assert.Contains(t, told, fault)
		assert.Empty(t, output.Checks)

		_, _, err = consult(t, nil, answer, answer)
		require.ErrorContains(t, err, fault)
	}
}

func TestToolsShowNoSecretAndCannotGoOnForEver(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", `git init -q; mkdir src; echo hidden > .env; echo hidden > ignored; echo ignored > .gitignore
		printf 'first\npassword = "hidden-for-good"\n' > src/a.go; seq 100000 200000 | paste - - - - - - - - - - > long`)
	setUp.Dir = dir
	require.NoError(t, setUp.Run())
	place, err := repo.Open(dir)
	require.NoError(t, err)
	draft, err := patch.NewDraft(t.Context(), place, nil)
	require.NoError(t, err)
	defer draft.Close()
	tools := specialist.View{Place: place, Draft: draft}.ToolsOf(specialist.Specialist{Tools: []string{"read", "grep", "list", "changes", "edit"}}, false)

	for call, want := range map[string]string{
		`"read", "input": {"path": "./src/a.go", "line": 2}`: "2\tpassword = \"[redacted]\"", `"read", "input": {"path": ".env"}`: "secret",
		`"read", "input": {"file": "src/a.go"}`: "unknown field", `"grep", "input": {"pattern": "hid+en"}`: "(nothing)",
		`"grep", "input": {"pattern": "^f", "path": "src/"}`: "src/a.go:1: first", `"list"`: "long\nsrc/\n", `"list", "input": {"path": "src"}`: "\na.go\n",
		`"changes", "input": {"path": "src"}`: "+first", `"changes"`: "ask for each", `"write", "input": {"path": "a", "content": ""}`: "no tool",
	} {
		_, told, err := consult(t, tools, `{"calls": [{"tool": `+call+`}]}`, validAnswer)
		require.NoError(t, err)
		assert.Contains(t, told, want, call)
		assert.NotContains(t, told, "hidden", call)
	}

	for _, call := range []string{`{"tool": "list"}`, `{"tool": "read", "input": {"path": "long"}}`} {
		_, told, err := consult(t, tools, slices.Repeat([]string{`{"calls": [` + call + `]}`}, 25)...)
		require.ErrorContains(t, err, "no calls left")
		assert.Equal(t, 1, strings.Count(told, "You have no calls left"))
		assert.Less(t, len(told), 300<<10)
	}
}
