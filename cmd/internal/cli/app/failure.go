package app

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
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

// Usage returns the refusal of a command line that is wrong.
func Usage(cmd *cobra.Command, format string, arguments ...any) *domain.Error {
	return domain.Errorf(domain.Usage, format, arguments...).Next("%s --help", cmd.CommandPath())
}

// shownFailure is a [work.Failed] whose result is also printed as text.
type shownFailure struct {
	error
	show func(*terminal.Printer)
}

func (f shownFailure) Unwrap() error { return f.error }

// ShowFailed has the result of a [work.Failed] of T printed before its refusal. It returns any other error as it is.
// JSON output has such a result either way.
func ShowFailed[T any](err error, show func(*terminal.Printer, T)) error {
	failed, hasResult := errors.AsType[work.Failed[T]](err)
	if !hasResult {
		return err
	}
	return shownFailure{error: err, show: func(p *terminal.Printer) { show(p, failed.Result) }}
}

// ReportFailures has a command report its own failures, even those of its command line. report returns the exit status.
func (a *App) ReportFailures(cmd *cobra.Command, report func(error) int) {
	a.reporters[cmd] = report
}

// failureWithData is a [work.Failed] of any type.
type failureWithData interface {
	error
	Data() any
}

// fail reports err, and returns the exit status that goes with it.
func (a *App) fail(cmd *cobra.Command, err error) int {
	refusal, isRefusal := errors.AsType[*domain.Error](err)
	switch {
	case isRefusal:
	case a.isPrepared:
		refusal = domain.Errorf(domain.Internal, "%s", err).Next("mend what the message names, and try again")
	default: // Only cobra's own parsing fails before a command is prepared.
		refusal = Usage(cmd, "%s", err)
	}

	envelope := struct {
		wire.Failure
		Data any `json:"data,omitempty"`
	}{Failure: wire.Failure{Refusal: refusal}}
	if failed, hasData := errors.AsType[failureWithData](err); hasData {
		envelope.Data = failed.Data()
	}
	if a.WantsJSON() && !a.hasAnswered && a.WriteJSON(envelope) == nil {
		return exitStatus(refusal.Code)
	}
	if shown, isShown := errors.AsType[shownFailure](err); isShown {
		shown.show(terminal.New(a.Out))
	}
	render.Refusal(terminal.New(a.Err), refusal)
	return exitStatus(refusal.Code)
}
