package lifecycle

import (
	"strings"
	"unicode"

	"github.com/sinaris/sinaris/domain"
)

const (
	criteriaLabel = "Criteria"
	riskLabel     = "Risk"
)

// checkEvidence refuses a report that says nothing, or, when strict, that lacks a Criteria: or a Risk: line.
func checkEvidence(message string, strict bool) error {
	if !strict {
		if strings.TrimSpace(message) == "" {
			return domain.Errorf(domain.EvidenceRequired, "the message is empty").Next("say what happened")
		}
		return nil
	}
	var missing []string
	for _, label := range []string{criteriaLabel, riskLabel} {
		if !states(message, label) {
			missing = append(missing, label+":")
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return domain.Errorf(domain.EvidenceRequired, "the message needs a line that starts with %s, and text after it",
		strings.Join(missing, " and one that starts with ")).
		Next(`for example: --message "Criteria: what you checked, and how" --message "Risk: what could still go wrong"`).
		With(domain.Details{Field: "message", Missing: missing})
}

// states reports whether a line of message has the label and some text, after the colon or below it.
func states(message, label string) bool {
	awaitingText := false
	for text := range strings.Lines(message) {
		line := parseLine(text)
		switch {
		case strings.EqualFold(line.label, label):
			if hasWords(line.rest) {
				return true
			}
			awaitingText = true
		case line.startsAnotherTopic():
			awaitingText = false
		case awaitingText && hasWords(text):
			return true
		}
	}
	return false
}

// reportLine is a line of a report, less Markdown's list marks, quotes, headings and emphasis around its label.
type reportLine struct {
	label, rest string
	nested      bool
}

func parseLine(text string) reportLine {
	const marks = " \t\r\n\ufeff>#*_`+-•"
	label, rest, found := strings.Cut(text, ":")
	if !found {
		return reportLine{}
	}
	nested := strings.ContainsAny(text[:1], " \t-+") || strings.HasPrefix(text, "* ")
	return reportLine{label: strings.Trim(strings.TrimLeft(label, marks+"0123456789.)"), marks), rest: rest, nested: nested}
}

func (l reportLine) startsAnotherTopic() bool {
	isEvidence := strings.EqualFold(l.label, criteriaLabel) || strings.EqualFold(l.label, riskLabel)
	isOneWord := l.label != "" && !strings.Contains(l.label, " ")
	return isEvidence || (isOneWord && !l.nested)
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}
