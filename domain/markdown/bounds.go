package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// goldmark takes quadratic time on some shapes that no one writes. Past these bounds their marks stay plain text.
const (
	maxDepth          = 40 // Of quotes, lists and their items.
	maxMarksInBlock   = 500
	maxLinesToExamine = 1_000
)

// depthLimitedParser opens no container below maxDepth.
type depthLimitedParser struct {
	parser.BlockParser
}

func (s depthLimitedParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// limitedParser tries its kind of mark maxMarksInBlock times in a block. Each try may scan the rest of that block.
type limitedParser struct {
	parser.InlineParser
	tries parser.ContextKey
}

// Where a parse counts its tries. They are made at start, as goldmark's own keys are: making one races with any parse.
var (
	codeSpanTries      = parser.NewContextKey()
	linkTries          = parser.NewContextKey()
	autoLinkTries      = parser.NewContextKey()
	emphasisTries      = parser.NewContextKey()
	strikethroughTries = parser.NewContextKey()
	bareLinkTries      = parser.NewContextKey()
)

func (r limitedParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	tries, _ := pc.Get(r.tries).(int)
	if tries >= maxMarksInBlock {
		return nil
	}
	pc.Set(r.tries, tries+1)
	return r.InlineParser.Parse(parent, block, pc)
}

func (r limitedParser) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	pc.Set(r.tries, 0)
	if closer, ok := r.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// compact passes over a very long paragraph, and one that as a table would have more cells than it has bytes.
type compact struct {
	parser.ParagraphTransformer
}

func (c compact) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := paragraph.Lines()
	size, columns := 0, 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		size += line.Len()
		columns = max(columns, bytes.Count(line.Value(reader.Source()), []byte("|")))
	}
	if lines.Len() <= maxLinesToExamine && columns*lines.Len() <= size {
		c.ParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

// fewEscapes unescapes the pipes in tables' code spans, unless the text has very many.
type fewEscapes struct {
	parser.ASTTransformer
}

func (f fewEscapes) Transform(document *ast.Document, reader text.Reader, pc parser.Context) {
	if bytes.Count(reader.Source(), []byte(`\|`)) <= maxMarksInBlock {
		f.ASTTransformer.Transform(document, reader, pc)
	}
}
