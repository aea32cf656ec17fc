package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/domain"
)

// journeyReader takes each bullet for a checkpoint. Paragraphs and headings between them are only for the reader.
type journeyReader struct {
	*page
	checkpoints []Checkpoint
	// isOpen says that a field belongs to the last checkpoint.
	isOpen bool
}

func (r *journeyReader) read(statements []statement) {
	r.isOpen = false
	for _, s := range withBareChecksFilled(statements) {
		switch {
		case s.kind == aside, s.isStruckOut(), r.readField(s):
		case s.kind == item:
			r.begin(s)
		case s.kind == tableRow:
			r.Add(r.at(s.first), "misplaced_field", "checkpoints are not read from a table", "write each as a bullet")
		case s.kind == code && r.isOpen:
			r.Add(r.at(s.first), "bad_check", "this code has no label, so it would not run", "put `- Check:` before it")
		case strings.Contains(strings.ToLower(s.text), "check: `"):
			r.Add(r.at(s.first), "misplaced_field", "this check is in no bullet, so it would not run", "start each checkpoint's line with `- `")
		default:
			r.isOpen = false
		}
	}
}

// withBareChecksFilled nests under each "Check:" that stands alone what follows and belongs to it.
func withBareChecksFilled(statements []statement) (filled []statement) {
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		if own, text := s.label(); own == checkLabel && text == "" && len(s.below) == 0 {
			s.below = headedBy(s, statements[i+1:])
			i += len(s.below)
		}
		filled = append(filled, s)
	}
	return filled
}

func (r *journeyReader) begin(s statement) {
	text, judged := cutTrailingJudge(s.text)
	text, check := cutTrailingCheck(text)
	at := r.at(s.first)
	if isPlaceholder(text) || isNone(text) {
		r.Add(at, "placeholder", "this checkpoint says nothing yet", "say what the user must see")
	}
	r.check(at, "too_long", domain.CheckText("checkpoint", text, domain.MaxLineLength))
	r.checkpoints, r.isOpen = append(r.checkpoints, Checkpoint{Text: text, Judge: ByAgent}), true
	if check != "" {
		r.decide(at, ByCheck, r.commandOf(Value{at, check}, false))
	}
	if judged != "" {
		r.readField(statement{kind: item, first: s.first, text: judged})
	}
	r.readNested(s.below)
}

// cutTrailingJudge takes "Judge: person" or "(needs a person)" off the end of a checkpoint's own line.
func cutTrailingJudge(text string) (rest, field string) {
	at := trailingJudge().FindStringSubmatchIndex(text)
	if at == nil || strings.Count(text[:at[0]], "`")%2 == 1 {
		return text, ""
	}
	return text[:at[0]], text[at[2]:at[3]]
}

var trailingJudge = sync.OnceValue(func() *regexp.Regexp {
	const field = `(?:judge|judged by|review|sign-?off)[*_]*\s*[:：][*_\s` + "`" + `]*[\w ]{1,20}|needs a (?:person|human)|manual check`
	return regexp.MustCompile(`(?i)\s+[-–—(\[*_ ]*(` + field + `)[)\]*_.` + "`" + `]*$`)
})

// readNested adds what is no field to the checkpoint's text.
func (r *journeyReader) readNested(statements []statement) {
	for _, s := range withBareChecksFilled(statements) {
		if s.kind == aside || s.isStruckOut() || r.readField(s) {
			continue
		}
		r.checkIsOnlyText(s)
		last := &r.checkpoints[len(r.checkpoints)-1]
		text := last.Text + "\n- " + s.text
		if err := domain.CheckText("checkpoint", text, domain.MaxLineLength); err != nil {
			r.check(r.at(s.first), "too_long", err)
			return
		}
		last.Text = text
		r.readNested(s.below)
	}
}

// checkIsOnlyText catches a nested line that was meant as more than words, which would otherwise be lost in silence.
func (r *journeyReader) checkIsOnlyText(s statement) {
	at := r.at(s.first)
	_, value, _ := cutColon(s.text)
	switch {
	case s.kind == code || readsAsCommand(s.text):
		r.Add(at, "bad_check", "this reads as a command, but has no `Check:` before it, so it would not run", "label it, or put it in a sentence")
	case nameOf(value) == "person" || nameOf(value) == "human":
		r.Add(at, "bad_judge", "this reads as a judge, but has no `Judge:` before it", "write `Judge: person`")
	case slices.ContainsFunc(s.below, isCheckOrJudge), hasTrailingField(s.text):
		r.Add(at, "misplaced_field", "this checkpoint is nested in another", "move it to the margin, and make a heading of the bullet that groups it")
	}
}

func isCheckOrJudge(s statement) bool {
	own, _ := s.label()
	_, isJudge := judgeIn(s)
	return own == checkLabel || isJudge
}

func hasTrailingField(text string) bool {
	_, judge := cutTrailingJudge(text)
	_, check := cutTrailingCheck(text)
	return judge != "" || check != ""
}

// readsAsCommand holds for a line that ends in its one code span, after nothing, a word such as "Run", or any label if the code has arguments or a path.
func readsAsCommand(line string) bool {
	lead, rest, _ := strings.Cut(line, "`")
	command, after, isClosed := strings.Cut(rest, "`")
	if !isClosed || strings.Trim(after, " *_.") != "" {
		return false
	}
	word := nameOf(lead)
	// A short word that has only the letters of "checks".
	isCheckMistyped := strings.HasPrefix(word, "c") && len(word) <= len("checks") && strings.Trim(word, "cehks") == ""
	return isCheckMistyped || slices.Contains([]string{"", "run", "command", "cmd", "test", "verify", "script"}, word) ||
		(strings.Contains(lead, ":") && strings.ContainsAny(command, " /"))
}

// readField takes a check or a judge, and reports whether the statement is one.
func (r *journeyReader) readField(s statement) bool {
	at := r.at(s.first)
	own, text := s.label()
	if judge, isField := judgeIn(s); isField && judge == "" {
		r.Add(at, "bad_judge", "this does not say who judges", "write `Judge: person` or `Judge: agent`")
		return true
	} else if isField {
		r.decide(at, judge, "")
		return true
	}
	if own != checkLabel {
		return false
	}
	if text == "" && len(s.below) == 0 {
		r.Add(at, "bad_check", "this check has no command", checkFix)
	}
	if text != "" {
		r.decide(at, ByCheck, r.commandOf(Value{at, text}, false))
		if r.isOpen {
			r.readNested(s.below)
		}
		return true
	}
	for _, nested := range s.below {
		r.decide(at, ByCheck, r.commandOf(Value{r.at(nested.first), nested.text}, nested.kind == code))
	}
	return true
}

// judgeIn reads "Judge: person", "Review: human", "Check: manual", "Needs a person" and the like. The judge is empty if such a field names none.
func judgeIn(s statement) (judge Judge, isField bool) {
	if s.kind == code {
		return "", false
	}
	before, value, hasColon := cutColon(withoutRemarks(plain(s.text, "`")))
	people := []string{"person", "aperson", "human", "ahuman", "manual", "manually", "byhand", "byaperson", "people"}
	label, said := nameOf(before), nameOf(value)
	flags := []string{"needsaperson", "needsahuman", "humanreview", "manualreview", "manualcheck"}
	isJudge := hasColon && slices.Contains(append([]string{"judge", "judgedby", "review", "reviewer", "reviewedby", "signoff", "signedoffby"}, flags...), label)
	switch {
	case !hasColon:
		return ByPerson, slices.Contains(slices.Concat(people, flags), label)
	case !isJudge && (strings.Contains(value, "`") || (label != "check" && label != "needs")):
		return "", false
	case slices.Contains(people, said), isJudge && (said == "yes" || said == "required" || said == "true"):
		return ByPerson, true
	case slices.Contains([]string{"agent", "anagent", "byanagent", "ai"}, said):
		return ByAgent, true
	}
	return "", isJudge
}

// decide says what judges the last checkpoint. One that has a judge already is repeated, since each has one.
func (r *journeyReader) decide(at Place, judge Judge, command string) {
	switch {
	case judge == ByCheck && command == "":
	case !r.isOpen:
		r.Add(at, "bad_check", "this stands under no checkpoint", "nest it under the bullet that it decides")
	case judge == ByAgent:
	default:
		last := r.checkpoints[len(r.checkpoints)-1]
		if last.Judge == ByAgent {
			r.checkpoints = r.checkpoints[:len(r.checkpoints)-1]
		}
		r.checkpoints = append(r.checkpoints, Checkpoint{Text: last.Text, Judge: judge, Check: domain.Prose(command)})
	}
}
