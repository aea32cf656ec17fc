package ui_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/web/ui"
)

func rendered(tb testing.TB, text string) string {
	tb.Helper()
	var html strings.Builder
	require.NoError(tb, ui.Markdown(text).Render(tb.Context(), &html))
	return strings.TrimSpace(html.String())
}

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
		assert.Equal(t, want, rendered(t, text))
	}
}

func TestMarkdownRendersWhatGitHubAdds(t *testing.T) {
	t.Parallel()
	html := rendered(t, "| a | b |\n|--:|---|\n| ~~c~~ | [d] |\n\n- [x] e\n  - f\n\n[d]: /g")
	for _, want := range []string{`<td align="right"><del>c</del></td>`, `<a href="/g">d</a>`, `type="checkbox"`, "<li>f</li>"} {
		assert.Contains(t, html, want)
	}
}

// awkwardTexts are of the longest length allowed, in shapes on which an unguarded parser is quadratic.
func awkwardTexts() map[string]string {
	fill := func(unit string, share int) string { return strings.Repeat(unit, domain.MaxTextLength/share/len(unit)) }
	return map[string]string{
		"prose":         fill("Some *plain* words, and a [link](/here).\n\n", 1),
		"lists":         fill("- ", 1) + "x",
		"quotes":        fill(">", 1),
		"emphasis":      fill("*a_ ", 1),
		"open links":    fill("[a](", 1),
		"brackets":      fill("[", 2) + fill("]", 2),
		"angles":        fill("<a", 1),
		"addresses":     fill("a@a.*", 1),
		"definitions":   fill("[a]: b\n", 1),
		"one reference": "[a]: " + fill("b", 2) + "\n\n" + fill("[a]\n\n", 2),
		"escaped pipes": fill("a|b\n-|-\n"+strings.Repeat("`\\|`|`\\|`\n", 100)+"\n", 1),
		"sparse table":  fill("|a", 3) + "\n" + fill("|-", 3) + "\n" + strings.Repeat("b\n", 900),
	}
}

func TestMarkdownOfAnyShapeStaysInProportion(t *testing.T) {
	t.Parallel()
	for name, text := range awkwardTexts() {
		html := rendered(t, text)
		assert.Less(t, len(html), 10*len(text), name)
		assert.Less(t, strings.Count(html, "<ul>")+strings.Count(html, "<blockquote>"), 50, name)
	}
}

// BenchmarkMarkdown times each awkward shape beside ordinary prose of the same length.
func BenchmarkMarkdown(b *testing.B) {
	texts := awkwardTexts()
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rendered(b, texts[name])
			}
		})
	}
}
