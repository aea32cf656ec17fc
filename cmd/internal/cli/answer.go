package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
)

const (
	textFormat = "text"
	jsonFormat = "json"
)

// The exit statuses of the public contract.
const (
	exitRefused     = 1
	exitUsage       = 2
	exitTimedOut    = 3
	exitNotAllowed  = 4
	exitUnreachable = 5
)

func exitStatus(code domain.Code) int {
	switch code {
	case domain.Usage:
		return exitUsage
	case domain.Timeout:
		return exitTimedOut
	case domain.Unauthenticated, domain.Forbidden:
		return exitNotAllowed
	case domain.HubUnreachable:
		return exitUnreachable
	default:
		return exitRefused
	}
}

func answer[T any](a *app, data T, show func(*terminal.Printer, T)) error {
	if a.wantsJSON() {
		return a.writeJSON(wire.Success[T]{OK: true, Data: data})
	}
	printer := terminal.New(a.Out)
	show(printer, data)
	return printer.Err()
}

func (a *app) writeJSON(envelope any) error {
	a.answered = true
	encoder := json.NewEncoder(a.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(envelope)
}

// wantsJSON also holds for a command line or a settings file that could not be understood.
func (a *app) wantsJSON() bool {
	if a.prepared {
		return a.settings.Format == jsonFormat
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	flags.BoolP("help", "h", false, "")
	format := flags.StringP("format", "f", "", "")
	_ = flags.Parse(a.args) // Whatever else is wrong with them is the error being reported.
	if a.prepare(givenIn(flags)) == nil {
		return a.settings.Format == jsonFormat
	}
	return cmp.Or(*format, os.Getenv("SINARIS_FORMAT")) == jsonFormat
}

// partial is the failure of a command that has an answer all the same, such as the proofs of checks that failed.
type partial struct {
	refusal *domain.Error
	data    any
	show    func(*terminal.Printer)
}

func (p partial) Error() string { return p.refusal.Error() }
func (p partial) Unwrap() error { return p.refusal }

// fail reports err, and returns the exit status that goes with it.
func (a *app) fail(cmd *cobra.Command, err error) int {
	refusal, isRefusal := errors.AsType[*domain.Error](err)
	switch {
	case isRefusal:
	case a.prepared:
		refusal = domain.Errorf(domain.Internal, "%s", err).Next("mend what the message names, and try again")
	default: // Only cobra's own parsing fails before a command is prepared.
		refusal = usage(cmd, "%s", err)
	}

	some, _ := errors.AsType[partial](err)
	envelope := struct {
		wire.Failure
		Data any `json:"data,omitempty"`
	}{wire.Failure{Refusal: refusal}, some.data}
	if a.wantsJSON() && !a.answered && a.writeJSON(envelope) == nil {
		return exitStatus(refusal.Code)
	}
	if some.show != nil {
		some.show(terminal.New(a.Out))
	}
	printer := terminal.New(a.Err)
	first, rest, hasMore := strings.Cut(refusal.Message, "\n")
	printer.Line("%s %s %s", printer.In(terminal.Bad, "error:"), first, printer.In(terminal.Faint, "("+refusal.Code+")"))
	if hasMore {
		printer.Block("  ", rest)
	}
	showFindings(printer, refusal.Details.Findings)
	showObjections(printer, refusal.Details.Reasons)
	showDiff(printer, "  ", refusal.Details.Diff)
	if refusal.Hint != "" {
		printer.Line("%s %s", printer.In(terminal.Faint, " next:"), refusal.Hint)
	}
	return exitStatus(refusal.Code)
}

// showList prints a page as a table, or what to do if it is empty.
func showList[T any](whenEmpty string, header []string, row func(*terminal.Printer, T) terminal.Row) func(*terminal.Printer, domain.List[T]) {
	return func(p *terminal.Printer, list domain.List[T]) {
		if len(list.Items) == 0 {
			p.Line("%s", whenEmpty)
			return
		}
		p.Table(header, domain.Map(list.Items, func(item T) terminal.Row { return row(p, item) }))
		showMore(p, list.NextCursor)
	}
}

// showSection prints items as an indented table under a title, unless there are none.
func showSection[T any](p *terminal.Printer, title string, items []T, row func(*terminal.Printer, T) terminal.Row) {
	heading(p, title, len(items))
	p.Table(nil, domain.Map(items, func(item T) terminal.Row { return append(terminal.Row{""}, row(p, item)...) }))
}

func showWarnings(p *terminal.Printer, warnings ...string) {
	for _, warning := range warnings {
		p.Line("%s %s", p.In(terminal.Working, "warning:"), warning)
	}
}

// warnOf tells of a failure that the command carries on from.
func (a *app) warnOf(outcome string, err error) {
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal && refusal.Hint != "" {
		showWarnings(terminal.New(a.Err), outcome+": "+refusal.Message+"; "+refusal.Hint)
	} else if err != nil {
		showWarnings(terminal.New(a.Err), outcome+": "+err.Error())
	}
}

func showMore(p *terminal.Printer, cursor *string) {
	if cursor != nil {
		p.Line("%s", p.In(terminal.Faint, "There are more: add --cursor "+*cursor))
	}
}

// orDash stands in for a value that is absent.
func orDash[T any](value *T) any {
	if value == nil {
		return "-"
	}
	return *value
}

// localTime writes a moment in the reader's own zone.
func localTime(moment time.Time) string {
	return moment.Local().Format(time.DateTime) //nolint:gosmopolitan // It is read on this machine.
}

// field is one line of a list of named values.
func field(p *terminal.Printer, name string, value any) terminal.Row {
	return terminal.Row{p.In(terminal.Faint, "  "+name), value}
}
