// Package markdown parses other people's Markdown into goldmark's tree, in time that is linear in its length.
//
// It has no parser for raw HTML, so a tag in someone's text stays that text.
package markdown

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	forText      = sync.OnceValue(func() parser.Parser { return newParser() })
	forDocuments = sync.OnceValue(func() parser.Parser {
		return newParser(util.Prioritized(comments{parser.NewHTMLBlockParser()}, 900))
	})
)

// The priorities are goldmark's own.
func newParser(moreBlocks ...util.PrioritizedValue) parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(moreBlocks...),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(depthLimitedParser{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(depthLimitedParser{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(limitedParser{parser.NewCodeSpanParser(), codeSpanTries}, 100),
			util.Prioritized(limitedParser{parser.NewLinkParser(), linkTries}, 200),
			util.Prioritized(limitedParser{parser.NewAutoLinkParser(), autoLinkTries}, 300),
			util.Prioritized(limitedParser{parser.NewEmphasisParser(), emphasisTries}, 500),
			util.Prioritized(limitedParser{extension.NewStrikethroughParser(), strikethroughTries}, 500),
			util.Prioritized(limitedParser{extension.NewLinkifyParser(), bareLinkTries}, 999),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(compact{parser.LinkReferenceParagraphTransformer}, 100),
			util.Prioritized(compact{extension.NewTableParagraphTransformer()}, 200),
		),
		parser.WithASTTransformers(util.Prioritized(fewEscapes{extension.NewTableASTTransformer()}, 0)),
	)
}

// comments opens the one kind of HTML block that is a comment.
type comments struct {
	parser.BlockParser
}

func (c comments) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, reader, pc)
}

// Parse returns the tree of source, with GitHub's tables, task lists, strikethrough and bare links.
func Parse(source []byte) ast.Node {
	return forText().Parse(text.NewReader(source))
}

// ParseDocument is [Parse], except that a comment is an [ast.HTMLBlock], whose lines are no headings or lists.
func ParseDocument(source []byte) ast.Node {
	return forDocuments().Parse(text.NewReader(source))
}
