package web_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/web"
)

func TestMarkdownKeepsTagsAsTextAndRunsNothing(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"<script>alert(1)</script>":       "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"claim <queue> **now**":           "<p>claim &lt;queue&gt; <strong>now</strong></p>",
		"[x](javascript:alert(1))":        `<p><a href="">x</a></p>`,
		"[x](JaVa&#115;cript&#58;alert)":  `<p><a href="">x</a></p>`,
		"<javascript:alert(1)>":           `<p><a href="">javascript:alert(1)</a></p>`,
		"see https://example.com/a?b=1&c": `<p>see <a href="https://example.com/a?b=1&amp;c">https://example.com/a?b=1&amp;c</a></p>`,
	} {
		var html strings.Builder
		require.NoError(t, web.Markdown(text).Render(t.Context(), &html))
		assert.Equal(t, want, strings.TrimSpace(html.String()))
	}
}
