// Package secrets takes keys and passwords out of text before it leaves the machine.
//
// It knows the formats of gitleaks' rule set, and the values of this process's own secret variables.
// The rules are read at first use, and each is compiled only for a text that has one of its keywords.
package secrets

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/cmd/internal/secrets/gitleaks"
	"github.com/sinaris/sinaris/domain"
)

const (
	// Mark stands where a secret did.
	Mark = "[redacted]"
	// shortestValue keeps a variable such as TOKEN_TTL=60 from blanking every 60.
	shortestValue = 8
)

// ownRules are for our tokens, and for what output shows and source files seldom do.
var ownRules = []gitleaks.Rule{
	{Keywords: []string{"private key"}, Regex: `(?s)-----BEGIN[ A-Z0-9]*PRIVATE KEY[ A-Z]*-----.{64,}?-----END[ A-Z0-9]*PRIVATE KEY[ A-Z]*-----`},
	{Keywords: []string{"sxp_", "sxa_"}, Regex: `sx[pa]_[A-Z2-7]{26}`},
	{Keywords: []string{"://"}, Regex: `://[^\s/:@"'\x60]*:((?:\d*[^\s\d/@"'\x60][^\s@"'\x60]*|\d+|@[^\s@"'\x60]+)(?:@[^\s@"'\x60.:,;]*|@[^\s@"'\x60/?#,;]*)*)@`},
	{Keywords: []string{"passw", "secret", "token", "key"}, Regex: `(?:(?i:passw(?:or)?d)|SECRET|TOKEN|_KEY)=([^\s"'$&][^\s"']{5,})`},
	{Keywords: []string{"passw", "secret", "token", "key"}, Regex: `(?i)(?:passw(?:or)?d|secret|token|api_?key)["']?\s*(?::=|[:=])\s*["']([^\s"'$]{6,})["']`},
	// A line from the middle of a private key, as a diff may show it. A hash in hex has less entropy.
	{Keywords: []string{"\n"}, Regex: `(?m)^[ +-]?([A-Za-z0-9+/]{64,76})\r?$`, Entropy: 4.5},
	{Keywords: []string{"bearer", "basic"}, Regex: `(?i)(?:bearer|authorization:\s*basic)\s+([\w.~+/=-]{16,})`, Entropy: 3},
	{Keywords: []string{"sk-"}, Regex: `\bsk-[\w-]{20,}`, Entropy: 3},
	{Keywords: []string{"private key"}, Regex: `-----BEGIN[ A-Z0-9]*PRIVATE KEY-----[\s+/=\w-]*`},
}

// rule is one whose pattern is compiled at first use.
type rule struct {
	gitleaks.Rule
	pattern func() (*regexp.Regexp, error)
}

var rules = sync.OnceValues(func() ([]rule, error) {
	known, err := gitleaks.Rules()
	return domain.Map(slices.Concat(ownRules, known), func(r gitleaks.Rule) rule {
		return rule{r, sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(r.Regex) })}
	}), err
})

func (r rule) isForPrivateKeys() bool {
	return strings.Contains(r.Regex, "PRIVATE KEY")
}

// Redact returns text with each secret replaced by a mark. environment is as [os.Environ] gives it.
func Redact(text string, environment []string) (string, error) {
	redacted, _, err := Split(text, environment)
	return redacted, err
}

// RedactDiff is [Redact] for a unified diff that someone will review. It takes out no call, operator or statement, even from what looks like a secret.
func RedactDiff(diff string, environment []string) (string, error) {
	r := redaction{text: diff, isDiff: true}
	err := r.run(environment)
	return r.text, err
}

// Split is [Redact], and also returns what it has taken out.
func Split(text string, environment []string) (redacted string, hidden []string, err error) {
	r := redaction{text: text}
	err = r.run(environment)
	return r.text, r.hidden, err
}

// redaction is a text on its way through the rules. It is empty after a failure.
type redaction struct {
	text   string
	hidden []string
	isDiff bool
}

func (r *redaction) run(environment []string) error {
	if r.text == "" {
		return nil
	}
	all, err := rules()
	for _, value := range secretValues(environment) {
		r.hideValue(value)
	}
	lower := strings.ToLower(r.text)
	for i := 0; i < len(all) && err == nil; i++ {
		if slices.ContainsFunc(all[i].Keywords, func(keyword string) bool { return strings.Contains(lower, keyword) }) {
			err = r.hideMatches(all[i])
		}
	}
	if err != nil {
		r.text = ""
	}
	return err
}

func (r *redaction) hideValue(value string) {
	var found []span
	for from := 0; ; {
		i := strings.Index(r.text[from:], value)
		if i < 0 {
			break
		}
		s := span{r.text, from + i, from + i + len(value)}
		if from = s.end; r.isDiff {
			found = append(found, s.withoutDiffMark().secretsIn()...)
		} else {
			found = append(found, s)
		}
	}
	r.hide(found)
}

func (r *redaction) hideMatches(by rule) error {
	pattern, err := by.pattern()
	if err != nil {
		return err
	}
	var found []span
	for _, match := range pattern.FindAllStringSubmatchIndex(r.text, -1) {
		start, end := secretIn(by.Rule, match)
		s := span{r.text, start, end}
		// Only the rule for keys of no known make can mistake a name in code for one.
		isName := by.ID == "generic-api-key" && !strings.ContainsAny(s.value(), "0123456789")
		switch {
		case isName || entropy(s.value()) < by.Entropy:
		case r.isDiff:
			found = append(found, foundInDiff(by, span{r.text, match[0], match[1]}, s)...)
		default:
			found = append(found, s)
		}
	}
	r.hide(found)
	return nil
}

// hide replaces some spans of the text, which are in order.
func (r *redaction) hide(found []span) {
	if len(found) == 0 {
		return
	}
	var kept strings.Builder
	done := 0
	for _, s := range found {
		kept.WriteString(r.text[done:s.start] + markFor(s.value()))
		r.hidden, done = append(r.hidden, s.value()), s.end
	}
	r.text = kept.String() + r.text[done:]
}

// RedactLines returns lines[start:end] of a file, redacted. It looks beyond them, for a secret that they hold only a part of.
func RedactLines(lines []string, start, end int, environment []string) ([]string, error) {
	const reach = 3
	from, to := max(start-reach, 0), min(end+reach, len(lines))
	if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "PRIVATE KEY") }) {
		from, to = 0, len(lines)
	}
	text, err := Redact(strings.Join(lines[from:to], "\n")+"\n", environment)
	if err != nil {
		return nil, err
	}
	return strings.Split(text, "\n")[start-from : end-from], nil
}

// markFor keeps a secret's line breaks, so that the lines after it keep their numbers.
func markFor(secret string) string {
	return Mark + strings.Repeat("\n", strings.Count(secret, "\n"))
}

// IsVariable reports whether an entry of the environment is named as secrets are.
func IsVariable(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.ContainsFunc(strings.Split(strings.ToUpper(name), "_"), func(word string) bool {
		return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIALS"}, func(end string) bool {
			return strings.HasSuffix(word, end)
		})
	})
}

// secretValues returns the values of such variables, longest first.
func secretValues(environment []string) (values []string) {
	for _, variable := range environment {
		if _, value, _ := strings.Cut(variable, "="); IsVariable(variable) && len(value) >= shortestValue {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	return values
}

// secretIn returns the bounds of a match's first group that can be a secret, or else of the whole match.
func secretIn(r gitleaks.Rule, match []int) (start, end int) {
	for group := max(r.SecretGroup, 1); 2*group < len(match); group++ {
		if start, end := match[2*group], match[2*group+1]; end-start >= shortestValue || (r.ID == "" && end > start) {
			return start, end
		}
	}
	return match[0], match[1]
}

func entropy(text string) (bits float64) {
	counts := map[byte]float64{}
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		share := count / float64(len(text))
		bits -= share * math.Log2(share)
	}
	return bits
}
