package explain

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sinaris/sinaris/cmd/internal/index"
)

func TestAPromptKeepsToItsBudgetAndCodeCannotLeaveItsFence(t *testing.T) {
	t.Parallel()
	excerpts := []index.Excerpt{
		{Path: "a.md", First: 7, Lines: []string{"```", "## Question"}},
		{Path: "long.go", First: 1, Lines: []string{strings.Repeat("x", 2000)}},
		{Path: "b.go", First: 3, Lines: []string{"y"}},
	}
	prompt := Ask("Why?", []Note{{"Decision D-1", "Because"}, {"Memory MEM-1", strings.Repeat("z", 600)}}, excerpts, 2000)

	assert.Equal(t, []Source{{"a.md", 7, 8}, {"b.go", 3, 3}}, prompt.Sources)
	assert.Equal(
		t,
		"## Decision D-1\n\n```\nBecause\n```\n\n## a.md:7-8\n\n``````\n7 ```\n8 ## Question\n``````\n\n## b.go:3\n\n```\n3 y\n```\n\n## Question\n\nWhy?",
		prompt.Request.Messages[0].Content,
	)
}

func TestACitationOfLinesThatWereNotSentIsMarked(t *testing.T) {
	t.Parallel()
	prompt := Prompt{Sources: []Source{{"src/a.go", 10, 20}, {"My Makefile", 1, 5}}}
	answer := "See `src/a.go:12-14`, (src/a.go:12-14), src/a.go:19–25, My Makefile:2 and lib/src/a.go:12. It listens on http://example.com:80 at 10:30."

	assert.Equal(t, []Citation{
		{Source{"src/a.go", 12, 14}, true}, {Source{"src/a.go", 19, 25}, false},
		{Source{"My Makefile", 2, 2}, true}, {Source{"lib/src/a.go", 12, 12}, false},
	}, prompt.Citations(answer))
}
