package document

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"github.com/sinaris/sinaris/domain"
)

type statementKind int

const (
	prose statementKind = iota
	item
	code
	subheading
	// tableRow reads as its cells, with a colon after the first.
	tableRow
	// aside is a comment or a rule, which says nothing.
	aside
)

// statement is a paragraph, a list item or a block of code. A line that starts with a label starts another.
type statement struct {
	kind statementKind
	// first and last are its own lines, without those of what is nested in it.
	first, last int
	// text is its Markdown on one line, with no bullet, checkbox or comment. Code keeps its lines.
	text  string
	below []statement
}

// end returns the last line of the statement and all that is nested in it.
func (s statement) end() int {
	if len(s.below) == 0 {
		return s.last
	}
	return s.below[len(s.below)-1].end()
}

// allStatements yields statements and all that is nested in them.
func allStatements(statements []statement) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		for _, s := range statements {
			if !yield(s) {
				return
			}
			for nested := range allStatements(s.below) {
				if !yield(nested) {
					return
				}
			}
		}
	}
}

func (p *page) statementsOf(node ast.Node) []statement {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return p.paragraph(node)
	case *tables.TableHeader:
		line := p.lineAt(node.Pos())
		return []statement{{kind: subheading, first: line, last: line + 1}}
	case *tables.TableRow:
		return []statement{p.row(node)}
	case *ast.Heading:
		return []statement{{kind: subheading, first: p.lineAt(node.Pos()), last: p.lastLine(node), text: p.lineOf(node)}}
	case *ast.FencedCodeBlock:
		return []statement{{kind: code, first: p.lineAt(node.Pos()), last: p.lastLine(node) + 1, text: p.linesOf(node)}}
	case *ast.CodeBlock:
		return []statement{{kind: code, first: p.lineAt(node.Pos()), last: p.lastLine(node), text: p.linesOf(node)}}
	case *ast.HTMLBlock:
		return []statement{p.comment(node)}
	case *ast.ThematicBreak:
		return []statement{{kind: aside, first: p.lineAt(node.Pos()), last: p.lineAt(node.Pos())}}
	case *ast.ListItem:
		return asItem(p.statementsIn(node))
	default:
		return p.statementsIn(node)
	}
}

func (p *page) statementsIn(node ast.Node) (statements []statement) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		statements = append(statements, p.statementsOf(child)...)
	}
	return statements
}

func (p *page) row(node *tables.TableRow) statement {
	var cells []string
	for cell := node.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cells = append(cells, p.lineOf(cell))
	}
	line := p.lineAt(node.Pos())
	return statement{kind: tableRow, first: line, last: line, text: strings.TrimRight(cells[0]+": "+strings.Join(cells[1:], " "), ": ")}
}

// asItem nests the rest of a list item under its first statement.
func asItem(statements []statement) []statement {
	if len(statements) == 0 || statements[0].kind != prose {
		return statements
	}
	head := statements[0]
	head.kind, head.below = item, statements[1:]
	for _, checkbox := range []string{"[ ]", "[x]", "[X]"} {
		head.text = strings.TrimSpace(strings.TrimPrefix(head.text, checkbox))
	}
	return []statement{head}
}

func (p *page) paragraph(node ast.Node) (statements []statement) {
	var lines [][]string
	for _, segment := range node.Lines().Sliced(0, node.Lines().Len()) {
		line := strings.TrimSpace(string(segment.Value(p.source)))
		if len(statements) == 0 || startsStatement(line) {
			statements, lines = append(statements, statement{first: p.lineAt(segment.Start)}), append(lines, nil)
		}
		statements[len(statements)-1].last = p.lineAt(segment.Start)
		lines[len(lines)-1] = append(lines[len(lines)-1], line)
	}
	for i := range statements {
		statements[i].text = withoutComments(strings.Join(lines[i], " "))
	}
	return statements
}

// startsStatement tells a label from a sentence that was wrapped just before such a word.
func startsStatement(line string) bool {
	label, _ := labelOf(line)
	return strings.HasPrefix(line, "##") || (label != noLabel && !unicode.IsLower(rune(line[0])) && strings.ContainsAny(line, ":："))
}

// comment is an aside, unless words follow it on its last line.
func (p *page) comment(node *ast.HTMLBlock) statement {
	s := statement{kind: aside, first: p.lineAt(node.Pos()), last: p.lastLine(node)}
	text := p.linesOf(node)
	if node.HasClosure() {
		s.last, text = p.lineAt(node.ClosureLine.Start), text+string(node.ClosureLine.Value(p.source))
	}
	if rest := strings.TrimSpace(without(text, "<!--", "-->")); rest != "" && !strings.HasPrefix(rest, "<!--") {
		s.kind, s.text = prose, domain.OneLine(rest)
	}
	return s
}

// withoutComments leaves alone a line that has code, where the marks may be meant.
func withoutComments(line string) string {
	afterCode := strings.LastIndex(line, "`") + 1
	return strings.TrimSpace(line[:afterCode] + without(line[afterCode:], "<!--", "-->"))
}

func (p *page) lineAt(offset int) int {
	line, _ := slices.BinarySearch(p.lineStarts, offset+1)
	return line
}

func (p *page) lastLine(node ast.Node) int {
	if lines := node.Lines(); lines.Len() > 0 {
		return p.lineAt(lines.At(lines.Len() - 1).Start)
	}
	return p.lineAt(node.Pos())
}

func (p *page) linesOf(node ast.Node) string {
	return string(node.Lines().Value(p.source))
}

func (p *page) lineOf(node ast.Node) string {
	return withoutComments(domain.OneLine(p.linesOf(node)))
}
