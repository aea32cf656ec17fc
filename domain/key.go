package domain

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Key returns the form in which keys are stored and compared: lower case, in any script, with a hyphen
// between words. It is empty if text has no letter or digit.
func Key(text string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && r != '_' && r != '.'
	})
	return strings.Trim(strings.Join(words, "-"), "-_.")
}
