// Package render prints, as text for a person, what more than one group of commands shows.
package render

import (
	"time"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

// List prints a page as a table, or what to do if it is empty.
func List[T any](whenEmpty string, header []string, row func(*terminal.Printer, T) terminal.Row) func(*terminal.Printer, domain.List[T]) {
	return func(p *terminal.Printer, list domain.List[T]) {
		if len(list.Items) == 0 {
			p.Line("%s", whenEmpty)
			return
		}
		p.Table(header, domain.Map(list.Items, func(item T) terminal.Row { return row(p, item) }))
		More(p, list.NextCursor)
	}
}

// Section prints items as an indented table under a title, unless there are none.
func Section[T any](p *terminal.Printer, title string, items []T, row func(*terminal.Printer, T) terminal.Row) {
	Heading(p, title, len(items))
	p.Table(nil, domain.Map(items, func(item T) terminal.Row { return append(terminal.Row{""}, row(p, item)...) }))
}

// More says how to get the next page, if there is one.
func More(p *terminal.Printer, cursor *string) {
	if cursor != nil {
		p.Line("%s", p.In(terminal.Faint, "There are more: add --cursor "+*cursor))
	}
}

// OrDash stands in for a value that is absent.
func OrDash[T any](value *T) any {
	if value == nil {
		return "-"
	}
	return *value
}

// Time writes a moment in the reader's own zone.
func Time(moment time.Time) string {
	return moment.Local().Format(time.DateTime) //nolint:gosmopolitan // It is read on this machine.
}

// Field is one line of a list of named values.
func Field(p *terminal.Printer, name string, value any) terminal.Row {
	return terminal.Row{p.In(terminal.Faint, "  "+name), value}
}

// Heading starts a section, unless that has no items.
func Heading(p *terminal.Printer, title string, items int) {
	if items > 0 {
		p.Line("")
		p.Line("%s", p.In(terminal.Strong, title))
	}
}
