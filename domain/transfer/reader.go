package transfer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/db/portable"
	"github.com/sinaris/sinaris/domain"
)

const exportAgain = "run `sinaris export` again, and import that; nothing was stored"

// Reader checks an export's lines as it gives them. What one record says of another is left to the database.
type Reader struct {
	// Counts are of the records so far, by type.
	Counts map[string]int

	lines           *bufio.Scanner
	number, records int
	hasHeader       bool
	fields          map[string][]string
	shapes          shapes
	runs            runs
}

type line struct {
	Type             string
	Version, Records int
	Data             json.RawMessage
}

// NewReader returns one for an export of any version.
func NewReader(input io.Reader) *Reader {
	r := &Reader{Counts: map[string]int{}, fields: map[string][]string{}, shapes: newShapes()}
	r.lines = bufio.NewScanner(transform.NewReader(input, unicode.BOMOverride(transform.Nop)))
	r.lines.Buffer(nil, domain.MaxExportLineBytes)
	return r
}

// Next returns a record, or the kind "" once the export has ended as it should.
func (r *Reader) Next() (kind string, data []byte, err error) {
	if !r.hasHeader {
		if err := r.ReadHeader(); err != nil {
			return "", nil, err
		}
	}
	l, err := r.read()
	switch {
	case errors.Is(err, io.EOF):
		return "", nil, r.refuse("it ends here, before its last line, so it has been cut short")
	case err != nil:
		return "", nil, err
	case l.Type == endType:
		return "", nil, r.end(l)
	}
	if err := r.check(l); err != nil {
		return "", nil, r.refuse("%.500s", err)
	}
	r.Counts[l.Type]++
	r.records++
	return l.Type, l.Data, nil
}

// ReadHeader refuses what is no export, or one of a later version. [Reader.Next] calls it if no one has.
func (r *Reader) ReadHeader() error {
	r.hasHeader = true
	l, err := r.read()
	switch {
	case domain.CodeOf(err) == domain.TooLarge:
		return err
	case err != nil || l.Type != headerType || l.Version < 1:
		return domain.Errorf(domain.Invalid, `this is no export of Sinaris, which starts with {"type":"sinaris","version":%d}`, Version).
			Next("write one with `sinaris export`, or name this file's own format")
	case l.Version > Version:
		return domain.Errorf(domain.Invalid, "this export is of version %d, and this sinaris reads up to %d", l.Version, Version).Next("upgrade sinaris and its Hub")
	}
	for _, kind := range portable.Kinds() {
		r.fields[kind.Name] = kind.FieldsIn(l.Version)
	}
	return nil
}

func (r *Reader) read() (l line, err error) {
	for r.lines.Scan() {
		r.number++
		text := bytes.TrimSpace(r.lines.Bytes())
		switch {
		case len(text) == 0:
			continue
		case !utf8.Valid(text):
			return l, r.refuse("it is not UTF-8")
		}
		if err := json.Unmarshal(text, &l); err != nil {
			return l, r.refuse("it is not one whole record: %s", err)
		}
		return l, nil
	}
	if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
		return l, domain.Errorf(domain.TooLarge, "line %d is over the limit of %d MiB", r.number+1, domain.MaxExportLineBytes>>20).
			Next(exportAgain).With(domain.Details{Line: r.number + 1, Limit: domain.MaxExportLineBytes})
	}
	if err := r.lines.Err(); err != nil {
		return l, err
	}
	return l, io.EOF
}

// check stops at the first field that is wrong, so that a line of a million fields costs no memory.
func (r *Reader) check(l line) error {
	known, isKnown := r.fields[l.Type]
	decoder, values := json.NewDecoder(bytes.NewReader(l.Data)), map[string]json.RawMessage{}
	if opening, _ := decoder.Token(); !isKnown || opening != json.Delim('{') {
		return fmt.Errorf("%.100q is no type of record, or has no data", l.Type)
	}
	for decoder.More() {
		var value json.RawMessage
		key, _ := decoder.Token() // The line is sound JSON.
		field := fmt.Sprint(key)
		if !slices.Contains(known, field) {
			return fmt.Errorf("the %s can have no field %.100q", l.Type, field)
		}
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := r.shapes.check(l.Type, field, value); err != nil {
			return fmt.Errorf("the %s of the %s is wrong: %w", field, l.Type, err)
		}
		values[field] = value
	}
	if i := slices.IndexFunc(known, func(field string) bool { return values[field] == nil }); i >= 0 {
		return fmt.Errorf("the %s has no %s", l.Type, known[i])
	}
	return r.runs.note(l.Type, values)
}

func (r *Reader) end(l line) error {
	if l.Records != r.records {
		return r.refuse("it should have %d records, and has %d", l.Records, r.records)
	}
	if err := r.runs.end(); err != nil {
		return r.refuse("%.500s", err)
	}
	if _, err := r.read(); !errors.Is(err, io.EOF) {
		return r.refuse("something follows the export's last line")
	}
	return nil
}

func (r *Reader) refuse(format string, arguments ...any) error {
	return domain.Errorf(domain.Invalid, "line %d of the export: %s", r.number, fmt.Sprintf(format, arguments...)).
		Next(exportAgain).With(domain.Details{Line: r.number})
}
