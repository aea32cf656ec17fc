// Package terminal writes text for people: aligned, coloured only on a terminal, and with nothing in it
// that a terminal would obey. It never queries the terminal, which would slow every command down.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"
)

// Styled is text that is safe to print as it is. Only this package makes it.
type Styled struct {
	text string
}

// Tone is the meaning that a colour carries.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Faint
	Strong
	Ready
	Working
	Good
	Bad
)

// Printer writes to one stream, and keeps its first error.
type Printer struct {
	out    io.Writer
	colour bool
	// width is 0 when the stream is no terminal, and nothing is cut to fit.
	width int
	err   error
}

// New returns a printer for out.
func New(out io.Writer) *Printer {
	width, isTerminal := widthOf(out)
	return &Printer{out: out, width: width, colour: isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Is reports whether a stream is a terminal.
func Is(stream any) bool {
	_, isTerminal := widthOf(stream)
	return isTerminal
}

func widthOf(stream any) (width int, isTerminal bool) {
	file, isFile := stream.(*os.File)
	if !isFile {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return max(width, 0), err == nil
}

// Err returns the first failure to write.
func (p *Printer) Err() error {
	return p.err
}

// In returns a value as one line of text in a tone.
func (p *Printer) In(tone Tone, value any) Styled {
	text := Safe(value)
	if !p.colour || tone == Plain || text == "" {
		return Styled{text}
	}
	style := lipgloss.NewStyle().Faint(tone == Faint).Bold(tone == Strong)
	if colour, ok := map[Tone]string{Ready: "4", Working: "3", Good: "2", Bad: "1"}[tone]; ok {
		style = style.Foreground(lipgloss.Color(colour))
	}
	return Styled{style.Render(text)}
}

// Join returns some parts as one, with a gap between them.
func (p *Printer) Join(parts ...Styled) Styled {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.text
	}
	return Styled{strings.Join(texts, "  ")}
}

// Line writes one line. Each argument fills a %s, and is made safe first.
func (p *Printer) Line(layout string, values ...any) {
	texts := make([]any, len(values))
	for i, value := range values {
		texts[i] = Safe(value)
	}
	p.write(fmt.Sprintf(layout, texts...))
}

// Block writes text of many lines, each after indent.
func (p *Printer) Block(indent, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.write(indent + Safe(strings.ReplaceAll(line, "\t", "    ")))
	}
}

func (p *Printer) write(line string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.out, strings.TrimRight(line, " ")+"\n")
	}
}

// Safe spells out control characters, and those that reorder text, as Go would: \x1b, \u202e.
func Safe(value any) string {
	if styled, ok := value.(Styled); ok {
		return styled.text
	}
	var text strings.Builder
	for _, r := range fmt.Sprint(value) {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			text.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}
