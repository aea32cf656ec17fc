package document

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/unicode/norm"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
)

// span is a stretch of a line: words, or the content of a code span.
type span struct {
	text   string
	isCode bool
}

// spansOf reads a line of Markdown, and drops its emphasis and the targets of its links.
func spansOf(line string) []span {
	const lead = ", " // Keeps the line from opening a list or a heading.
	source := []byte(lead + line)
	spans := []span{{}}
	var words strings.Builder
	_ = ast.Walk(markdown.Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // The walker returns no error.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeSpan:
			spans[len(spans)-1].text = words.String()
			spans = append(spans, span{text: codeOf(node, source), isCode: true}, span{})
			words.Reset()
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			words.Write(util.ResolveEntityNames(util.UnescapePunctuations(node.Value(source))))
		case *ast.AutoLink:
			words.Write(node.Label(source))
		}
		return ast.WalkContinue, nil
	})
	spans[len(spans)-1].text = words.String()
	spans[0].text = strings.TrimPrefix(spans[0].text, strings.TrimSpace(lead))
	return spans
}

func codeOf(node *ast.CodeSpan, source []byte) string {
	var code strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if text, ok := child.(*ast.Text); ok {
			code.Write(text.Value(source))
		}
	}
	return code.String()
}

// plain returns a line as it reads, with a code span between two of mark.
func plain(line, mark string) string {
	if !strings.ContainsAny(line, "*_`[<\\&~") {
		return domain.OneLine(line)
	}
	return domain.OneLine(strings.Join(domain.Map(spansOf(line), func(s span) string {
		if s.isCode {
			return mark + s.text + mark
		}
		return s.text
	}), ""))
}

// nameOf returns the form in which headings and labels are compared: their letters, in lower case, less "and".
func nameOf(text string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word != "and" {
			name.WriteString(word)
		}
	}
	return name.String()
}

func isLetterOrDigit(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// cutColon splits text at its first colon, narrow or wide.
func cutColon(text string) (before, after string, found bool) {
	i := strings.IndexAny(text, ":：")
	if i < 0 {
		return text, "", false
	}
	return text[:i], strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(text[i:], ":"), "：")), true
}

// without removes each stretch of text that runs from open to close.
func without(text, open, closing string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, open)
		_, after, isClosed := strings.Cut(rest, closing)
		if !isClosed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

// withoutRemarks removes what stands in brackets.
func withoutRemarks(text string) string {
	return without(text, "(", ")")
}

// withoutNumber removes a heading's number, such as "2.", "2.1", "b)" or "IV.".
func withoutNumber(heading string) string {
	first, rest, _ := strings.Cut(heading, " ")
	digits := strings.Trim(first, "().")
	isNumber := digits != "" && strings.Trim(digits, "0123456789.") == ""
	isLetters := digits != first && (len(digits) == 1 || strings.Trim(strings.ToUpper(digits), "IVX") == "")
	if rest != "" && (isNumber || isLetters) && !strings.HasPrefix(rest, ":") {
		return rest
	}
	return heading
}

// keyed splits "key: title". The key is empty if the line has none.
func keyed(line string) (key, title string) {
	before, title, found := cutColon(withoutNumber(plain(line, "`")))
	if !found {
		return "", before
	}
	if strings.Count(before, "`")%2 == 1 { // The colon is inside a code span.
		title = strings.TrimSpace(strings.Replace(title, "`", "", 1))
	}
	return domain.Key(before), title
}

// dedent takes the first line's indent off every line.
func dedent(text string) string {
	rest := strings.TrimLeft(text, " \t")
	return strings.ReplaceAll(rest, "\n"+text[:len(text)-len(rest)], "\n")
}
