package specialist

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/pipeline"
)

const (
	mostRecruits    = 6
	mostResultBytes = 48 << 10
)

type answer struct {
	Calls  []call           `json:"calls"`
	Result *pipeline.Output `json:"result"`
}

type call struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input"`
}

// read returns an answer, or what the model must be told about it. Words and fences around the object do no harm.
func (c *Consultation) read(reply llm.Reply, mustEnd bool) (a answer, fault error) {
	text := reply.Text
	if _, said, hasThought := strings.Cut(text, "</think>"); hasThought && strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		text = said
	}
	if start := regexp.MustCompile(`\{\s*"(calls|result)"`).FindStringIndex(text); start != nil {
		text = text[start[0]:]
	}
	_, object, hasObject := strings.Cut(text, "{")
	err := json.NewDecoder(strings.NewReader("{" + object)).Decode(&a)
	if mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err); isMistyped && mistyped.Field == "result.findings.line" {
		err = nil // The rest has been read, and a finding stands without its line.
	} else if isMistyped {
		err = fmt.Errorf("%s cannot be a JSON %s", mistyped.Field, mistyped.Value)
	}
	switch {
	case err != nil && reply.Truncated:
		return a, errors.New("it was cut off for its length, so do less in one answer")
	case !hasObject:
		return a, errors.New("it has no JSON object")
	case err != nil:
		return a, fmt.Errorf("its JSON is wrong: %w", err)
	case len(a.Calls) > 0 && mustEnd:
		return a, errors.New("there are no calls left, and it has no result alone")
	case len(a.Calls) > mostCallsInATurn:
		return a, fmt.Errorf("it has more than %d calls", mostCallsInATurn)
	case len(a.Calls) > 0:
		return a, nil
	case a.Result == nil:
		return a, errors.New(`it has neither "calls" nor "result"`)
	}
	c.trim(a.Result)
	if err := c.check(*a.Result); err != nil || c.Accept == nil {
		return a, err
	}
	return a, c.Accept(*a.Result)
}

// trim drops what this step has no say in. Above all, a model cannot report checks.
func (c *Consultation) trim(o *pipeline.Output) {
	o.Checks = nil
	if c.Specialist.Returns != Review {
		o.Verdict = ""
	}
	if c.Specialist.Returns != Plan {
		o.Steps = nil
	}
	if len(c.Roster) == 0 {
		o.Team = nil
	}
	if !c.WantsDesign {
		o.Design = nil
	}
}

func (c *Consultation) check(o pipeline.Output) error {
	encoded, err := json.Marshal(o)
	confidence := domain.ValueOr(o.Confidence, -1)
	switch {
	case err != nil || len(encoded) > mostResultBytes:
		return fmt.Errorf("the result is over %d KiB", mostResultBytes>>10)
	case strings.Contains(strings.ReplaceAll(string(encoded), `\\`, ""), `\u0000`):
		return errors.New("the result has a NUL")
	case strings.TrimSpace(o.Summary) == "":
		return errors.New(`"summary" is missing`)
	case confidence < 0 || confidence > 1:
		return errors.New(`"confidence" must be a number from 0 to 1`)
	case c.Specialist.Returns == Review && o.Verdict != pipeline.Approve && o.Verdict != pipeline.RequestChanges:
		return errors.New(`"verdict" must be "approve" or "request_changes"`)
	}
	for _, finding := range o.Findings {
		if finding.Message == "" || !slices.Contains([]string{"blocker", "warning", "note"}, finding.Severity) {
			return errors.New(`each finding needs a "message", and a "severity" of "blocker", "warning" or "note"`)
		}
	}
	if err := c.checkSteps(o.Steps); err != nil {
		return err
	}
	if err := c.checkTeam(o.Team); err != nil {
		return err
	}
	return c.checkDesign(o.Design)
}

func (c *Consultation) checkSteps(steps []pipeline.PlanStep) error {
	if c.Specialist.Returns != Plan {
		return nil
	}
	if slices.ContainsFunc(steps, func(s pipeline.PlanStep) bool { return s.Title == "" || s.Criterion == "" || !pipeline.IsName(s.Key) }) {
		return errors.New(`each step needs a "title", a "criterion", and a "key" of lower-case letters, digits and hyphens that starts with a letter`)
	}
	if slices.ContainsFunc(steps, func(s pipeline.PlanStep) bool { return strings.TrimSpace(s.Check) != domain.OneLine(s.Check) }) {
		return errors.New(`a "check" must be one line, with single spaces; join commands with &&`)
	}
	return pipeline.CheckGraph(domain.Map(steps, func(s pipeline.PlanStep) pipeline.Step {
		return pipeline.Step{Key: s.Key, Specialist: "engineer", Needs: s.Needs}
	}))
}

func (c *Consultation) checkTeam(team []pipeline.Recruit) error {
	if len(team) > mostRecruits {
		return fmt.Errorf(`"team" has more than %d`, mostRecruits)
	}
	for _, recruit := range team {
		if !slices.ContainsFunc(c.Roster, func(s Specialist) bool { return s.Name == recruit.Specialist }) {
			return fmt.Errorf("%.100q is not among those whom you may choose", recruit.Specialist)
		}
	}
	return nil
}

func (c *Consultation) checkDesign(design map[string]string) error {
	for _, section := range designSections() {
		if c.WantsDesign && strings.TrimSpace(design[section]) == "" {
			return fmt.Errorf(`"design" lacks %q`, section)
		}
	}
	return nil
}
