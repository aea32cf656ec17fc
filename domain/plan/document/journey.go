package document

import (
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// Judge is what decides a checkpoint.
type Judge string

// The judges.
const (
	ByCheck  Judge = "check"
	ByAgent  Judge = "agent"
	ByPerson Judge = "person"
)

// Words returns the judge as it reads in a sentence.
func (j Judge) Words() string {
	return map[Judge]string{ByCheck: "a check", ByAgent: "an agent", ByPerson: "a person"}[j]
}

// Checkpoint is one thing that must be true along a journey.
type Checkpoint struct {
	Text  string `json:"text" doc:"Markdown."`
	Judge Judge  `json:"judge" enum:"check,agent,person"`
	Check string `json:"check,omitempty" doc:"The shell command, if a check decides."`
}

// Journey is a user's path that must keep working.
type Journey struct {
	identity
	Required    bool
	Milestone   Value
	Checkpoints []Checkpoint
}

// ReadJourney reads a clean file.
func ReadJourney(file File, findings *Findings) Journey {
	p := readPage(file, findings)
	found := chapters{}
	found.gather(p, p.root, []topic{checkpoints})
	journey := Journey{identity: p.identity(JourneyKind), Required: p.isRequired(), Milestone: p.reference("milestone")}
	if len(found[checkpoints]) == 0 {
		found.require(p, checkpoints)
		return journey
	}
	r := journeyReader{page: p}
	for _, ch := range found[checkpoints] {
		r.read(ch.all())
	}
	at := found[checkpoints][0].place()
	if journey.Checkpoints = r.checkpoints; len(r.checkpoints) == 0 {
		p.Add(at, "missing_checkpoint", "the journey has no checkpoint", "add a bullet for each thing that its user must see")
	}
	p.check(at, "too_many", domain.CheckCount("checkpoints", len(r.checkpoints), domain.MaxCheckpoints))
	p.checkNoStrayCheck(p.root.all())
	return journey
}

// isRequired takes a journey that does not say for a required one, so that a slip cannot open the gate.
func (p *page) isRequired() bool {
	var said []bool
	for _, name := range []string{"required", "optional"} {
		field := p.front.value(name)
		word := strings.ToLower(field.Text)
		isYes, isNo := slices.Contains([]string{"true", "yes", "y", "on", "1"}, word), slices.Contains([]string{"false", "no", "n", "off", "0"}, word)
		switch {
		case isYes || isNo:
			said = append(said, isYes == (name == "required"))
		case word == "required" || word == "optional":
			said = append(said, word == "required")
		case word != "":
			p.Add(field.Place, "bad_front_matter", name+" cannot be "+quote(field.Text), "write `required: true` or `required: false`")
		}
	}
	if len(said) == 2 && said[0] != said[1] {
		p.Add(p.front.value("optional").Place, "bad_front_matter", "required and optional contradict each other", "keep only `required`")
	}
	return len(said) == 0 || said[0]
}

// checkNoStrayCheck catches a check outside the checkpoints, which would never run.
func (p *page) checkNoStrayCheck(rest []statement) {
	for s := range everyOf(rest) {
		if own, text := s.label(); own == checkLabel && strings.Contains(text, "`") {
			p.Add(p.at(s.first), "misplaced_field", "this check is outside the section of checkpoints", "move it, and its checkpoint, under `## Checkpoints`")
		}
	}
}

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
	text, check := cutTrailingCheck(s.text)
	at := r.at(s.first)
	if isPlaceholder(text) || isNone(text) {
		r.Add(at, "placeholder", "this checkpoint says nothing yet", "say what the user must see")
	}
	r.check(at, "too_long", domain.CheckText("checkpoint", text, domain.MaxLineLength))
	r.checkpoints, r.isOpen = append(r.checkpoints, Checkpoint{Text: text, Judge: ByAgent}), true
	if check != "" {
		r.decide(at, ByCheck, r.commandOf(Value{at, check}, false))
	}
	r.readNested(s.below)
}

// readNested adds what is no field to the checkpoint's text.
func (r *journeyReader) readNested(statements []statement) {
	for _, s := range withBareChecksFilled(statements) {
		if s.kind == aside || s.isStruckOut() || r.readField(s) {
			continue
		}
		if _, value, _ := cutColon(s.text); s.kind == code || isOnlyCode(s.text) || isOnlyCode(value) {
			r.Add(r.at(s.first), "bad_check", "this reads as a command, but has no `Check:` before it, so it would not run", "label it, or put it in a sentence")
		}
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

func isOnlyCode(line string) bool {
	line = strings.Trim(line, " *_.")
	return len(line) > 2 && line[0] == '`' && strings.Index(line[1:], "`") == len(line)-2 && strings.ContainsAny(line, " /")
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
	isJudge := hasColon && slices.Contains([]string{"judge", "judgedby", "review", "reviewer", "reviewedby", "signoff", "signedoffby"}, label)
	switch {
	case !hasColon:
		return ByPerson, slices.Contains(slices.Concat(people, []string{"needsaperson", "needsahuman", "humanreview", "manualreview", "manualcheck"}), label)
	case !isJudge && label != "check" && label != "needs", strings.Contains(value, "`"):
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
