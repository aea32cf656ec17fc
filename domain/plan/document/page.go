package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
)

// page is one file, read.
type page struct {
	*Findings
	path  string
	front frontMatter
	// source is the file with its front matter blanked, so that lines keep their numbers.
	source     []byte
	lineStarts []int
	// root holds the whole outline.
	root  *section
	title string
}

// section is a heading and what stands under it.
type section struct {
	heading    statement
	level      int
	statements []statement
	children   []*section
}

func readPage(file File, findings *Findings) *page {
	p := &page{Findings: findings, path: file.Path, lineStarts: []int{0}}
	front, body := SplitFrontMatter(file.Content)
	p.front, p.source = p.readFrontMatter(front), []byte(body)
	for offset, b := range p.source {
		if b == '\n' {
			p.lineStarts = append(p.lineStarts, offset+1)
		}
	}
	tree := markdown.ParseDocument(p.source)
	p.root = p.outline(tree)
	p.checkClosed(tree.LastChild())
	p.readTitle()
	return p
}

func (p *page) at(line int) Place {
	return Place{File: p.path, Line: line}
}

func (p *page) outline(tree ast.Node) *section {
	open := []*section{{}}
	for node := tree.FirstChild(); node != nil; node = node.NextSibling() {
		heading, isHeading := node.(*ast.Heading)
		if !isHeading {
			innermost := open[len(open)-1]
			innermost.statements = append(innermost.statements, p.statementsOf(node)...)
			continue
		}
		for open[len(open)-1].level >= heading.Level {
			open = open[:len(open)-1]
		}
		parent, child := open[len(open)-1], &section{heading: p.statementsOf(heading)[0], level: heading.Level}
		parent.children = append(parent.children, child)
		open = append(open, child)
	}
	return open[0]
}

// checkClosed catches a fence or comment that runs to the end of the file, and would hide all after it.
func (p *page) checkClosed(last ast.Node) {
	_, isFence := last.(*ast.FencedCodeBlock)
	comment, isComment := last.(*ast.HTMLBlock)
	switch lastLine := len(p.lineStarts) - 1; {
	case isFence && p.lastLine(last) == lastLine:
		p.Add(p.at(p.lineAt(last.Pos())), "unclosed_block", "this code fence is never closed, so it hides all that follows", "close it with a matching fence")
	case isComment && !comment.HasClosure() && !strings.Contains(p.linesOf(last), "-->"):
		p.Add(p.at(p.lineAt(last.Pos())), "unclosed_block", "this comment is never closed, so it hides all that follows", "close it with -->")
	}
}

// readTitle takes the first heading for the title, if it outranks the rest or names no section.
func (p *page) readTitle() {
	at := p.at(1)
	if tops := p.root.children; len(tops) > 0 && (len(tops) == 1 && len(tops[0].children) > 0 || !isSectionName(tops[0].names())) {
		p.title, at = plain(tops[0].heading.text, "`"), p.at(tops[0].heading.first)
	}
	p.title = cmp.Or(p.title, p.front.value("title").Text)
	if err := domain.CheckText("title", p.title, domain.MaxTitleLength); err != nil {
		p.title = ""
		p.check(at, "bad_title", err)
	}
}

// all returns the statements of a section and of those below it, whose headings stand among them.
func (s *section) all() []statement {
	statements := slices.Clip(s.statements)
	for _, child := range s.children {
		statements = append(append(statements, child.heading), child.all()...)
	}
	return statements
}

// textOf returns the Markdown that some statements stand on, less asides and the omitted statements.
func (p *page) textOf(statements, omitted []statement) string {
	if len(statements) == 0 {
		return ""
	}
	for _, s := range statements {
		if s.kind == aside {
			omitted = append(omitted, s)
		}
	}
	slices.SortFunc(omitted, func(a, b statement) int { return a.first - b.first })

	var parts []string
	next := statements[0].first
	keepUpTo := func(last int) {
		if last = min(last, len(p.lineStarts)-1); last >= next {
			parts = append(parts, domain.Prose(string(p.source[p.lineStarts[next-1]:p.lineStarts[last]])))
		}
	}
	for _, s := range omitted {
		keepUpTo(s.first - 1)
		next = max(next, s.end()+1)
	}
	keepUpTo(statements[len(statements)-1].end())
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
