package app

import (
	"cmp"
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/handlers/wire"
)

const (
	textFormat = "text"
	jsonFormat = "json"
)

// Answer prints a command's result: in the API's own envelope, or as text with show.
func Answer[T any](a *App, data T, show func(*terminal.Printer, T)) error {
	if a.WantsJSON() {
		return a.WriteJSON(wire.Success[T]{OK: true, Data: data})
	}
	printer := terminal.New(a.Out)
	show(printer, data)
	return printer.Err()
}

// WriteJSON writes a value to standard output, on one line.
func (a *App) WriteJSON(value any) error {
	a.MarkAnswered()
	encoder := json.NewEncoder(a.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// MarkAnswered says that standard output is taken, so that a later failure goes to standard error even as JSON.
func (a *App) MarkAnswered() {
	a.hasAnswered = true
}

// WantsJSON also holds for a command line or a settings file that could not be understood.
func (a *App) WantsJSON() bool {
	if a.isPrepared {
		return a.Settings.Format == jsonFormat
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	flags.BoolP("help", "h", false, "")
	format := flags.StringP("format", "f", "", "")
	_ = flags.Parse(a.Args) // Whatever else is wrong with them is the error being reported.
	if a.Prepare(flags) == nil {
		return a.Settings.Format == jsonFormat
	}
	return cmp.Or(*format, os.Getenv("SINARIS_FORMAT")) == jsonFormat
}
