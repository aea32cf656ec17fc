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
	for s := range allStatements(rest) {
		if own, text := s.label(); own == checkLabel && strings.Contains(text, "`") {
			p.Add(p.at(s.first), "misplaced_field", "this check is outside the section of checkpoints", "move it, and its checkpoint, under `## Checkpoints`")
		}
	}
}
