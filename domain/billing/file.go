package billing

import (
	"errors"
	"io"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sinaris/sinaris/assets"
	"github.com/sinaris/sinaris/domain"
)

// File returns the terms as an operator edits them, or if there are none four tiers to start from.
func (r TermsResult) File() (string, error) {
	if r.Terms == nil {
		template, err := assets.Templates.ReadFile("templates/billing.toml")
		return string(template), err
	}
	text, err := toml.Marshal(r.Terms)
	return string(text), err
}

// ReadTerms reads what [TermsResult.File] writes.
func ReadTerms(file io.Reader) (terms Terms, err error) {
	err = toml.NewDecoder(file).DisallowUnknownFields().Decode(&terms)
	problem, line := "", 0
	if unknown, isUnknown := errors.AsType[*toml.StrictMissingError](err); isUnknown {
		problem = "there is no key " + strings.Join(unknown.Errors[0].Key(), ".")
		line, _ = unknown.Errors[0].Position()
	} else if syntax, isSyntax := errors.AsType[*toml.DecodeError](err); isSyntax {
		problem, _, _ = strings.Cut(strings.TrimPrefix(syntax.Error(), "toml: "), " into struct")
		line, _ = syntax.Position()
	} else if err != nil {
		problem = err.Error()
	}
	if err != nil {
		return terms, domain.Errorf(domain.Invalid, "the terms cannot be read, at line %d: %s", line, problem).
			Next("start from what `sinaris billing terms` prints; a price is a whole number of hundredths")
	}
	terms.Tiers = append([]Tier{}, terms.Tiers...)
	return terms, nil
}
