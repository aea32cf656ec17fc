package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Value is some text of a document, and where it stands.
type Value struct {
	Place
	Text string
}

// Findings gathers what keeps a document from passing its gate.
type Findings struct {
	list    []domain.Finding
	omitted int
}

// Add notes one thing to mend.
func (f *Findings) Add(at Place, code, message, fix string) {
	if len(f.list) == domain.MaxFindings {
		f.omitted++
		return
	}
	f.list = append(f.list, domain.Finding{File: at.File, Line: at.Line, Code: code, Message: message, Fix: fix})
}

// AddRefusal notes err, if it is a refusal, and returns any other error.
func (f *Findings) AddRefusal(at Place, code string, err error) error {
	if refusal, ok := errors.AsType[*domain.Error](err); ok {
		f.Add(at, code, refusal.Message, refusal.Hint)
		return nil
	}
	return err
}

// check is AddRefusal for a rule, which fails in no other way.
func (f *Findings) check(at Place, code string, err error) {
	_ = f.AddRefusal(at, code, err)
}

// Err returns the refusal that lists the findings, or nil if there are none.
func (f *Findings) Err(gate string) error {
	if len(f.list) == 0 {
		return nil
	}
	slices.SortStableFunc(f.list, func(a, b domain.Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	count := domain.Counted(len(f.list)+f.omitted, "finding")
	if f.omitted > 0 {
		count += fmt.Sprintf(", of which %d are listed", len(f.list))
	}
	return domain.Errorf(domain.GateFailed, "the %s gate has %s", gate, count).
		Next("mend each, and run the command again; nothing was stored").With(domain.Details{Findings: f.list})
}

// quote sets a user's text in a message, cut to a length that can be read.
func quote(text string) string {
	return fmt.Sprintf("%.80q", text)
}
