package proof

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

const (
	// MaxDoubts is how many doubts a report, a proof or a task has at most.
	MaxDoubts = 20
	// keptDoubtBytes and keptTestBytes are how much is stored of a message or a hint, and of a test's name.
	keptDoubtBytes = 1_000
	keptTestBytes  = 300
)

// DoubtCodes returns every code, the gravest first.
func DoubtCodes() []DoubtCode {
	return []DoubtCode{
		MasksFailure, SkipsTests, NoTestRan, ChangedNothing, OnlyPassesHere,
		RemovesTests, PassesWithoutWork, NeedsIgnoredFiles, NotCompared, ReportedOnly,
		ChangesTests,
	}
}

// Words names the code for a reader, as in "passes without work".
func (c DoubtCode) Words() string {
	return strings.ReplaceAll(string(c), "_", " ")
}

// Holding returns those that hold the task for a person.
func (doubts Doubts) Holding() Doubts {
	return slices.DeleteFunc(slices.Clone(doubts), func(doubt Doubt) bool { return !doubt.Code.Holds() })
}

// Has reports whether any has the code.
func (doubts Doubts) Has(code DoubtCode) bool {
	return slices.Contains(doubts.Codes(), code)
}

// Words names each code once, as in "skips tests, changes tests".
func (doubts Doubts) Words() string {
	return strings.Join(domain.Map(domain.Distinct(doubts.Codes()), DoubtCode.Words), ", ")
}

// Check refuses an unknown code, and what is over the limits.
func (doubts Doubts) Check() error {
	if err := domain.CheckCount("doubts", len(doubts), MaxDoubts); err != nil {
		return err
	}
	return domain.FirstProblem(domain.Map(doubts, Doubt.check)...)
}

func (d Doubt) check() error {
	if !slices.Contains(DoubtCodes(), d.Code) {
		return domain.Errorf(domain.Invalid, "there is no doubt %.100q", d.Code).
			Next("use one of %s, or upgrade the Hub", DoubtCodes()).With(domain.Details{Field: "doubts"})
	}
	problems := []error{
		domain.RequireText("message", d.Message, domain.MaxLineLength),
		domain.CheckText("hint", d.Hint, domain.MaxLineLength),
		domain.CheckCount("tests", len(d.Tests), MaxDoubtTests),
	}
	for _, test := range d.Tests {
		problems = append(problems, domain.CheckText("test", test, domain.MaxLineLength))
	}
	return domain.FirstProblem(problems...)
}

// tidied returns the doubt as it is stored: each text on one line, and cut to its limit.
func (d Doubt) tidied() Doubt {
	d.Message = domain.Head(domain.OneLine(d.Message), keptDoubtBytes)
	d.Hint = domain.Head(domain.OneLine(d.Hint), keptDoubtBytes)
	d.Tests = domain.Map(d.Tests, func(test string) string { return domain.Head(domain.OneLine(test), keptTestBytes) })
	return d
}

// Ranked returns the gravest [MaxDoubts] in order, each once. The list is never nil.
func (doubts Doubts) Ranked() Doubts {
	codes, sorted := DoubtCodes(), append(Doubts{}, doubts...)
	slices.SortStableFunc(sorted, func(a, b Doubt) int {
		return cmp.Or(slices.Index(codes, a.Code)-slices.Index(codes, b.Code), strings.Compare(a.Message, b.Message))
	})
	sorted = slices.CompactFunc(sorted, func(a, b Doubt) bool { return a.Code == b.Code && a.Message == b.Message })
	return sorted[:min(len(sorted), MaxDoubts)]
}

// StoredDoubts reads a column of doubts, which may be null. It gives each once, the gravest first.
func StoredDoubts(column []byte) Doubts {
	if len(column) <= len("[]") {
		return Doubts{}
	}
	var doubts Doubts
	_ = json.Unmarshal(column, &doubts) // Reports and imports are checked before they are stored.
	return doubts.Ranked()
}

func (doubts Doubts) column() []byte {
	column, _ := json.Marshal(doubts.Ranked()) //nolint:errchkjson // They hold only text.
	return column
}
