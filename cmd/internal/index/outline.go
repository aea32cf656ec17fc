package index

import (
	"path"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

const (
	// longestLine is that of the longest declaration or import that is looked at.
	longestLine = 400
	// mostOutlineBytes fits the smallest model for embeddings.
	mostOutlineBytes = 1500
)

// outline is what a file defines and imports. It is read line by line from keywords that most languages share, with no parser:
// a missed symbol costs only a little rank.
type outline struct {
	symbols []symbol
	imports []string
	// preamble has the numbers of the lines that import, or name the package.
	preamble []int
}

type symbol struct {
	name string
	line int
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	modifiers = setOf(`export default declare pub pub(crate) pub(super) public private protected internal static abstract final sealed
		override open async unsafe extern inline virtual data partial typedef`)
	definers = setOf(`func fun fn def defp defmodule function function* class struct enum union trait interface protocol record object module
		type macro_rules! #define templ message service rpc TABLE`)
	// topDefiners name locals too, so they count only where a line is not indented.
	topDefiners = setOf(`const let var val`)
	importers   = setOf(`import from use using #include #import require require_relative mod alias @import @use`)
)

func outlineOf(file, text string) (o outline) {
	language := languageOf(file)
	if !language.isCode && language.name != markdown {
		return o
	}
	number, inImports, inFence := 0, false, false
	for line := range strings.Lines(text) {
		number++
		trimmed, importsBefore := strings.TrimSpace(line), len(o.imports)
		switch {
		case len(line) > longestLine:
		case language.name == markdown:
			inFence = inFence != (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"))
			if title := strings.TrimLeft(line, "#"); !inFence && title != line && strings.HasPrefix(title, " ") {
				o.symbols = append(o.symbols, symbol{strings.TrimSpace(title), number})
			}
		case inImports || trimmed == "import (":
			inImports, o.imports = trimmed != ")", append(o.imports, quotedModule(trimmed)...)
		default:
			o.read(trimmed, number, line[0] == ' ' || line[0] == '\t')
		}
		if len(o.imports) > importsBefore || strings.HasPrefix(line, "package ") {
			o.preamble = append(o.preamble, number)
		}
	}
	return o
}

func (o *outline) read(line string, number int, isIndented bool) {
	keyword, rest, _ := strings.Cut(strings.TrimPrefix(line, "CREATE "), " ")
	hasModifier := modifiers[keyword]
	for modifiers[keyword] {
		keyword, rest, _ = strings.Cut(rest, " ")
	}
	var name string
	switch {
	case strings.Contains(line, " from '"), strings.Contains(line, ` from "`), strings.Contains(line, "require("):
		o.imports = append(o.imports, quotedModule(line)...)
	case importers[keyword] && strings.ContainsAny(rest, `"'<`):
		o.imports = append(o.imports, quotedModule(rest)...)
	case importers[keyword]:
		o.imports = slices.AppendSeq(o.imports, identifiers(strings.Replace(rest, " import ", " ", 1)))
	case keyword == "func" && strings.HasPrefix(rest, "("):
		_, rest, _ = strings.Cut(rest, ") ")
		name = leadingIdentifier(rest)
	case definers[keyword], topDefiners[keyword] && !isIndented:
		name = leadingIdentifier(rest)
	case (hasModifier || !isIndented) && !strings.HasSuffix(line, ";"):
		name = functionName(line)
	}
	if name != "" {
		o.symbols = append(o.symbols, symbol{name, number})
	}
}

func leadingIdentifier(text string) string {
	return strings.TrimSuffix(text, strings.TrimLeftFunc(text, isInIdentifier))
}

// functionName is for languages with no keyword for one: the name follows a type and comes before a parenthesis.
func functionName(line string) string {
	before, after, isCall := strings.Cut(line, "(")
	lead := strings.TrimRightFunc(before, isInIdentifier)
	isShell := lead == "" && strings.HasPrefix(after, ") {")
	if !isCall || strings.ContainsAny(lead, `="'.`) || (leadingIdentifier(lead) == "" && !isShell) {
		return ""
	}
	return before[len(lead):]
}

// quotedModule returns the last part of the last quoted path in a line.
func quotedModule(line string) []string {
	parts := strings.FieldsFunc(" "+line+" ", func(r rune) bool { return strings.ContainsRune(`"'<>`, r) })
	if len(parts) < 3 {
		return nil
	}
	return []string{moduleOf(parts[len(parts)-2])}
}

// moduleOf returns the name by which a file is imported.
func moduleOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if path.Ext(file) == ".go" || slices.Contains([]string{"index", "__init__", "mod"}, stem) {
		return path.Base(path.Dir(file))
	}
	return stem
}

// text is all of a file that is embedded: its path, and the names that it defines.
func (o outline) text(file string) string {
	names := domain.Map(o.symbols, func(s symbol) string { return s.name })
	return domain.Head(strings.Join(append([]string{file}, names...), "\n"), mostOutlineBytes)
}

// subjectOf returns the name of what a file is or tests, so that parse.go, parse_test.go and ParseTest.java all give "parse".
func subjectOf(file string) (subject string, isTest bool) {
	name := path.Base(file)
	var words []string
	for identifier := range identifiers(strings.TrimSuffix(name, path.Ext(name))) {
		words = append(words, domain.Map(wordsOf(identifier), strings.ToLower)...)
	}
	isMark := func(word string) bool {
		return slices.Contains([]string{"test", "tests", "spec", "__tests__", "testing", "testdata"}, word)
	}
	isTest = slices.ContainsFunc(words, isMark) || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isMark)
	return strings.Join(slices.DeleteFunc(words, isMark), ""), isTest && languageOf(file).name != markdown
}
