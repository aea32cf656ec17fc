package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/domain"
)

// TakesStdin lets cmd read the struct that payload points to as JSON. Its flags fill the same struct, and win.
func (a *App) TakesStdin(cmd *cobra.Command, payload any) {
	a.payloads[cmd] = payload
	cmd.Flags().Bool("stdin", false, "read the request as JSON from standard input; meta schema gives its shape")
}

// PayloadOf returns a pointer to what a command reads with --stdin, or nil.
func (a *App) PayloadOf(cmd *cobra.Command) any {
	return a.payloads[cmd]
}

func (a *App) readPayload(cmd *cobra.Command) error {
	if FlagText(cmd.Flags(), "stdin") != "true" {
		return checkRequired(cmd)
	}
	fromFlags := reflect.ValueOf(a.payloads[cmd]).Elem()
	fromStdin := reflect.New(fromFlags.Type())

	limited := &io.LimitedReader{R: a.In, N: domain.MaxRequestBytes + 1}
	decoder := json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(fromStdin.Interface())
	if err == nil && decoder.More() {
		err = errors.New("something follows the first value")
	}
	switch {
	case limited.N == 0:
		return domain.Errorf(domain.TooLarge, "standard input holds more than the limit of %d bytes", domain.MaxRequestBytes).
			Next("send less at once").With(domain.Details{Limit: domain.MaxRequestBytes})
	case err != nil:
		return domain.Errorf(domain.Invalid, "standard input is not the JSON object that this command takes: %s", inPlainWords(err)).
			Next("sinaris meta schema %s", PathOf(cmd))
	}
	fillUnset(fromFlags, fromStdin.Elem())
	return nil
}

// inPlainWords keeps Go's own names out of a decoder's complaint.
func inPlainWords(err error) string {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(mistyped.Field, "it"), mistyped.Value)
	}
	if errors.Is(err, io.EOF) {
		return "it is empty"
	}
	return strings.TrimPrefix(err.Error(), "json: ")
}

// fillUnset copies into target each field that it does not have a value for.
func fillUnset(target, source reflect.Value) {
	if target.Kind() == reflect.Struct {
		for i := range target.NumField() {
			fillUnset(target.Field(i), source.Field(i))
		}
	} else if target.IsZero() {
		target.Set(source)
	}
}

func checkRequired(cmd *cobra.Command) (err error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if IsRequired(flag) && !flag.Changed && err == nil {
			err = Usage(cmd, "--%s is missing", flag.Name)
		}
	})
	return err
}
