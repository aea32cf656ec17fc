package domain

import (
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
)

// CheckText refuses text that is over limit characters, or that Postgres cannot store.
func CheckText(field, text string, limit int) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Errorf(Invalid, "the %s holds a NUL byte or is not UTF-8", field).
			Next("send it as UTF-8 text").With(Details{Field: field})
	}
	if length := utf8.RuneCountInString(text); length > limit {
		return Errorf(TooLarge, "the %s has %d characters, and the limit is %d", field, length, limit).
			Next("shorten it").With(Details{Field: field, Limit: limit})
	}
	return nil
}

// RequireText is [CheckText] for text that may not be blank.
func RequireText(field, text string, limit int) error {
	if strings.TrimSpace(text) == "" {
		return Errorf(Invalid, "the %s is empty", field).Next("give it some text").With(Details{Field: field})
	}
	return CheckText(field, text, limit)
}

// CheckCount refuses a list of more than limit items.
func CheckCount(field string, count, limit int) error {
	if count > limit {
		return Errorf(TooLarge, "there are %d %s, and the limit is %d", count, field, limit).
			Next("send fewer").With(Details{Field: field, Limit: limit})
	}
	return nil
}

// Prose returns text with Unix line ends and no blank space around it, keeping the first line's indent.
func Prose(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.TrimLeft(strings.TrimRight(text, " \t\r\n"), "\r\n")
}

// OneLine returns text with each run of white space, line breaks included, as one space.
func OneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// Sentence returns text with a capital letter in place of a first letter from a to z.
func Sentence(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Storable returns what a program printed as text that Postgres can store.
func Storable(output string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(output, "\uFFFD"), "\x00", "\uFFFD")
}

// Head returns the first characters of text that fit in size bytes.
func Head(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

// Tail returns the last characters of text that fit in size bytes.
func Tail(text string, size int) string {
	return strings.ToValidUTF8(text[max(len(text)-size, 0):], "")
}

// Optional returns nil for the zero value, which is how JSON and SQL say that there is none.
func Optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// ValueOr returns what value points to, or otherwise if it is nil.
func ValueOr[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// Counted writes a number with its noun: "1 task", "2 tasks".
func Counted[N int | int32 | int64](number N, noun string) string {
	return english.Plural(int(number), noun, "")
}
