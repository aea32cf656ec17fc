package web

import (
	"context"
	"io"
	"sync"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/sinaris/sinaris/domain/markdown"
)

const (
	// maxRenderedBytes is above any text that can be typed. Only an import brings more.
	maxRenderedBytes = 1 << 20
	// maxLinkGrowth bounds how often over the links of a text may repeat it, as uses of one long reference can.
	maxLinkGrowth = 20
)

// toHTML empties links with a dangerous scheme.
var toHTML = sync.OnceValue(func() renderer.Renderer {
	// Aligning by a style attribute would break the content security policy.
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(html.NewRenderer(html.WithHardWraps()), 1000),
		util.Prioritized(tables, 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 500),
	))
})

// Markdown renders someone's text so that nothing in it can run. Text that would swamp the page shows as it was typed.
func Markdown(text string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		if len(text) > maxRenderedBytes {
			return verbatim(text).Render(ctx, w)
		}
		source := []byte(text)
		tree := markdown.Parse(source)
		if linkBytes(tree) > maxLinkGrowth*len(source) {
			return verbatim(text).Render(ctx, w)
		}
		return toHTML().Render(w, source, tree)
	})
}

func linkBytes(node ast.Node) (size int) {
	switch link := node.(type) {
	case *ast.Link:
		size = len(link.Destination) + len(link.Title)
	case *ast.Image:
		size = len(link.Destination) + len(link.Title)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		size += linkBytes(child)
	}
	return size
}
