package decision

import (
	"encoding/json"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	"github.com/sinaris/sinaris/domain/proof"
)

// Verdict is what a person does with a check that is said to be wrong.
type Verdict string

// The verdicts.
const (
	Keep    Verdict = "keep"
	Waive   Verdict = "waive"
	Replace Verdict = "replace"
)

// Dispute is a check that its task's owner says is wrong.
type Dispute struct {
	Check   string     `json:"check"`
	Instead string     `json:"instead,omitempty" doc:"The command that is proposed in its place."`
	LastRun *proof.Run `json:"last_run,omitempty" doc:"Absent if the check had not been run."`
	Verdict Verdict    `json:"verdict,omitempty" enum:"keep,waive,replace" doc:"Set once it is answered."`
}

// takes reports whether a person can give a verdict. A check is replaced only by the command that was proposed.
func (d *Dispute) takes(verdict Verdict) bool {
	return verdict == Keep || verdict == Waive || (verdict == Replace && d.Instead != "")
}

// Choices names the verdicts, as in "keep or waive".
func (d *Dispute) Choices() string {
	if d.Instead == "" {
		return "keep or waive"
	}
	return "keep, waive or replace"
}

// outcome tells the task's owner what a verdict means for it.
func (d *Dispute) outcome(verdict Verdict) string {
	switch verdict {
	case Waive:
		return "The check " + markdown.Code(d.Check) + " is waived."
	case Replace:
		return "The check " + markdown.Code(d.Check) + " is replaced by " + markdown.Code(d.Instead) + "."
	default:
		return "The check " + markdown.Code(d.Check) + " stays, and has to pass."
	}
}

// acceptVerdict returns the reply as it is stored: its answer says what became of the check, and then what the person wrote.
func (d Decision) acceptVerdict(reply Reply) (Reply, error) {
	if reply.Allow != nil || !d.Dispute.takes(reply.Verdict) {
		return reply, domain.Errorf(domain.Invalid, "%s is about a check, and takes the verdict %s", d.ID, d.Dispute.Choices()).
			Next("%s", d.Command()).With(domain.Details{Field: "verdict"})
	}
	if err := domain.CheckText("answer", reply.Answer, domain.MaxLineLength); err != nil {
		return reply, err
	}
	reply.Answer = d.Dispute.outcome(reply.Verdict) + "\n\n" + reply.Answer
	return reply, nil
}

// column returns the dispute as it is stored, or SQL's null for none.
func (d *Dispute) column() []byte {
	if d == nil {
		return nil
	}
	column, _ := json.Marshal(d) //nolint:errchkjson // It holds only text and numbers.
	return column
}

func storedDispute(column []byte) *Dispute {
	if column == nil {
		return nil
	}
	dispute := new(Dispute)
	_ = json.Unmarshal(column, dispute) // Only the Hub writes it, and an import checks it.
	return dispute
}
