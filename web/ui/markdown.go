package ui

import (
	"bytes"
	"context"
	"fmt"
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

// A line end in a message is meant. One in a document is only where its editor wrapped.
var (
	textToHTML     = sync.OnceValue(func() renderer.Renderer { return newRenderer(html.WithHardWraps()) })
	documentToHTML = sync.OnceValue(func() renderer.Renderer { return newRenderer() })
)

// newRenderer returns one that empties links with a dangerous scheme.
func newRenderer(options ...html.Option) renderer.Renderer {
	// Aligning by a style attribute would break the content security policy.
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(html.NewRenderer(options...), 1000),
		util.Prioritized(commentRenderer{}, 500),
		util.Prioritized(tables, 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 500),
	))
}

// commentRenderer shows a document's comments, so that a person reads all that an agent will.
type commentRenderer struct{}

func (commentRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindHTMLBlock, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		comment, isComment := node.(*ast.HTMLBlock)
		if !entering || !isComment {
			return ast.WalkContinue, nil
		}
		text := comment.Lines().Value(source)
		if comment.HasClosure() {
			text = append(text, comment.ClosureLine.Value(source)...)
		}
		_, err := fmt.Fprintf(w, `<p class="comment">%s</p>`, util.EscapeHTML(bytes.TrimSpace(text)))
		return ast.WalkContinue, err
	})
}

// Markdown renders someone's text so that nothing in it can run. Text that would swamp the page shows as it was typed.
func Markdown(text string) templ.Component {
	return rendered(text, markdown.Parse, textToHTML())
}

// DocumentMarkdown is [Markdown] for a file of the plan. Its title is left out if the page shows that.
func DocumentMarkdown(text string, withoutTitle bool) templ.Component {
	return rendered(text, func(source []byte) ast.Node {
		tree := markdown.ParseDocument(source)
		if title, isHeading := tree.FirstChild().(*ast.Heading); withoutTitle && isHeading && title.Level == 1 {
			if _, headsText := title.NextSibling().(*ast.Paragraph); !headsText {
				tree.RemoveChild(tree, title)
			}
		}
		return tree
	}, documentToHTML())
}

func rendered(text string, parse func([]byte) ast.Node, toHTML renderer.Renderer) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		if len(text) > maxRenderedBytes {
			return Verbatim(text).Render(ctx, w)
		}
		source := []byte(text)
		tree := parse(source)
		if linkBytes(tree) > maxLinkGrowth*len(source) {
			return Verbatim(text).Render(ctx, w)
		}
		return toHTML.Render(w, source, tree)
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
