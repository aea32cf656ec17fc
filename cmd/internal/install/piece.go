package install

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Kind is how a piece stands in its file.
type Kind string

// The kinds.
const (
	// WholeFile is a file that is all ours.
	WholeFile Kind = "file"
	// Block is the lines between two marks, in Markdown or TOML.
	Block Kind = "block"
	// Member is one member of a JSON object, and Hook one command in a JSON list of hooks.
	Member Kind = "member"
	Hook   Kind = "hook"
	// element is one value in a JSON list. No manifest has one.
	element Kind = "element"
)

// Place is where a piece is.
type Place struct {
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
	// At leads through the file's JSON, with a slash between names.
	At string `json:"at,omitempty"`
}

// piece is one thing that we keep in a checkout.
type piece struct {
	Place
	// names stand in for At, where one of them may have a slash.
	names []string
	// want is its text. That of JSON is compact.
	want string
	// isGrouped says that a hook stands in a group's "hooks", and not directly in its event's list.
	isGrouped bool
	// seed is what a new file starts as.
	seed string
	// wereEmpty is the manifest's Empty.
	wereEmpty []string
}

// editor reads and changes one kind of piece in a text that has Unix line ends.
type editor interface {
	// read returns "" for a piece that is absent, and fails if the text does not parse.
	read(text string) (string, error)
	write(text string) (string, error)
	remove(text string) (string, error)
}

func (p piece) editor() editor {
	switch p.Kind {
	case Block:
		return blockIn(p)
	case Member, Hook:
		return jsonEditor{p}
	default:
		return fileEditor{p}
	}
}

type fileEditor struct{ piece }

func (fileEditor) read(text string) (string, error) { return text, nil }
func (e fileEditor) write(string) (string, error)   { return e.want, nil }
func (fileEditor) remove(string) (string, error)    { return "", nil }

type blockEditor struct {
	piece
	begin, end string
	isTOML     bool
}

func blockIn(p piece) blockEditor {
	if strings.HasSuffix(p.Path, ".toml") {
		return blockEditor{p, "# sinaris:begin\n", "# sinaris:end\n", true}
	}
	return blockEditor{p, "<!-- sinaris:begin -->\n", "<!-- sinaris:end -->\n", false}
}

// cut splits text around the block. With no block, all of it comes before.
func (e blockEditor) cut(text string) (before, inside, after string, err error) {
	// In a file whose line ends are mixed, the block's own may be either.
	if start := strings.Index(text, strings.TrimSpace(e.begin)); start >= 0 {
		if block, rest, isCRLF := strings.Cut(text[start:], strings.TrimSpace(e.end)+"\r\n"); isCRLF {
			text = text[:start] + strings.ReplaceAll(block, "\r\n", "\n") + e.end + rest
		}
	}
	lines := "\n" + text + "\n"
	before, rest, hasBegin := strings.Cut(lines, "\n"+e.begin)
	inside, after, hasEnd := strings.Cut("\n"+rest, "\n"+e.end)
	switch {
	case !hasBegin && !strings.Contains(lines, "\n"+e.end):
		return text, "", "", e.check(text)
	case !hasBegin || !hasEnd || strings.Contains(rest, e.begin):
		return "", "", "", errors.New("its sinaris:begin and sinaris:end marks are not one pair")
	}
	return (before + "\n")[1:], e.begin + (inside + "\n")[1:] + e.end, strings.TrimSuffix(after, "\n"), e.check(text)
}

func (e blockEditor) check(text string) error {
	if !e.isTOML {
		return nil
	}
	return toml.Unmarshal([]byte(text), new(any))
}

func (e blockEditor) read(text string) (string, error) {
	_, block, _, err := e.cut(text)
	if block == "" {
		return "", err
	}
	// A formatter may put blank lines inside the marks.
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(block, e.begin), e.end)) + "\n", err
}

func (e blockEditor) write(text string) (string, error) {
	before, block, after, err := e.cut(text)
	if err != nil {
		return "", err
	}
	if block == "" && before != "" {
		before += "\n" // A blank line; or the line end that the text lacked.
	}
	text = before + e.begin + e.want + e.end + after
	if err := e.check(text); err != nil {
		return "", fmt.Errorf("it leaves no room for a [mcp_servers.sinaris] table, so give each other server a table of its own (%w)", err)
	}
	return text, nil
}

func (e blockEditor) remove(text string) (string, error) {
	before, block, after, err := e.cut(text)
	if block != "" && (after == "" || strings.HasSuffix(before, "\n\n")) {
		before = strings.TrimSuffix(before, "\n") // The one that write added.
	}
	return before + after, err
}
