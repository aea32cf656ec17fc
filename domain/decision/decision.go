// Package decision keeps questions for people, and their answers. What an answer sets going is its caller's business.
package decision

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
)

// Kind is what raised a decision.
type Kind string

// The kinds.
const (
	// Recorded was made elsewhere, and is only written down.
	Recorded Kind = "recorded"
	// Question and Gap keep a task waiting: its owner needs an answer, or found a document wanting.
	Question Kind = "question"
	Gap      Kind = "gap"
	// Consent is an agent's request to weaken a gate.
	Consent Kind = "consent"
	// Attempts asks whether a task that keeps failing is tried again.
	Attempts Kind = "attempts"
	// Disputed keeps a task waiting too: its owner says that one of its checks is wrong.
	Disputed Kind = "dispute"
)

// IsYesOrNo reports whether a decision of this kind is allowed or refused, which no agent may relay.
func (k Kind) IsYesOrNo() bool {
	return k == Consent || k == Attempts
}

// NeedsMaintainer reports whether only a person who maintains the workspace may answer a decision of this kind.
func (k Kind) NeedsMaintainer() bool {
	return k.IsYesOrNo() || k == Disputed
}

// Status is where a decision stands.
type Status string

// A decision is withdrawn when what it is about has moved on without it.
const (
	Open      Status = "open"
	Answered  Status = "answered"
	Withdrawn Status = "withdrawn"
)

// Stage is a step of the plan that a task can be sent back to.
type Stage string

// The stages.
const (
	DesignStage   Stage = "design"
	ProposalStage Stage = "proposal"
	GuideStage    Stage = "guide"
)

// Ask is what a decision is about.
type Ask struct {
	Kind           Kind               `json:"kind" enum:"recorded,question,gap,consent,attempts,dispute"`
	Question       string             `json:"question"`
	Options        []string           `json:"options" nullable:"false"`
	Recommendation string             `json:"recommendation,omitempty"`
	Stage          Stage              `json:"stage,omitempty" enum:"design,proposal,guide" doc:"Where a gap is."`
	Task           *domain.TaskID     `json:"task_id"`
	Phase          *domain.PhaseID    `json:"phase"`
	Proposal       *domain.ProposalID `json:"proposal" doc:"The proposal that it came from."`
	Journey        *domain.JourneyID  `json:"journey,omitempty" doc:"The journey that consent is asked to change."`
	Dispute        *Dispute           `json:"dispute,omitempty" doc:"The check that is said to be wrong. The question is the reason."`

	act string
}

// Decision is a question for a person, with its answer.
type Decision struct {
	ID     domain.DecisionID `json:"id"`
	Status Status            `json:"status" enum:"open,answered,withdrawn"`
	Ask
	AskedBy    string     `json:"asked_by"`
	Asker      *uuid.UUID `json:"asker,omitempty" doc:"The id of the session that asked."`
	Answer     string     `json:"answer" doc:"Markdown."`
	Allowed    *bool      `json:"allowed,omitempty" doc:"The answer to a request for consent, or for more attempts."`
	AnsweredBy string     `json:"answered_by"`
	Relayed    bool       `json:"relayed" doc:"Whether an agent passed on its user's answer."`
	CreatedAt  time.Time  `json:"created_at"`
	AnsweredAt *time.Time `json:"answered_at"`
}

// Result is the answer that carries one decision.
type Result struct {
	Decision Decision `json:"decision"`
}

// Reply is the answer to a decision.
type Reply struct {
	Answer  string  `json:"answer,omitempty" doc:"Markdown. A yes or no needs none, and nor does a verdict."`
	Allow   *bool   `json:"allow,omitempty" doc:"Required for a request for consent, or for more attempts."`
	Verdict Verdict `json:"verdict,omitempty" enum:"keep,waive,replace" doc:"Required for a dispute: what becomes of the check."`
}

// Of returns the decision in a row.
func Of(row query.Decision) Decision {
	return Decision{
		ID: domain.DecisionID(row.ID), Status: Status(row.Status), AskedBy: row.AskedBy, Asker: row.AskerID, CreatedAt: row.CreatedAt,
		Ask: Ask{
			Kind: Kind(row.Kind), Question: row.Question, Options: row.Options, Recommendation: row.Recommendation, Stage: Stage(domain.ValueOr(row.Stage, "")),
			Task: (*domain.TaskID)(row.TaskID), Phase: (*domain.PhaseID)(row.PhaseID), Proposal: (*domain.ProposalID)(row.ProposalID),
			Journey: (*domain.JourneyID)(row.JourneyID), Dispute: storedDispute(row.Dispute),
		},
		Answer: row.Answer, Allowed: row.Allowed, AnsweredBy: row.AnsweredBy, Relayed: row.Relayed, AnsweredAt: row.AnsweredAt,
	}
}

// Title says who raised the decision, and for what.
func (d Decision) Title() string {
	return map[Kind]string{
		Recorded: d.AskedBy + " recorded",
		Question: d.AskedBy + " asks",
		Gap:      d.AskedBy + " found a gap in the " + string(d.Stage),
		Consent:  d.AskedBy + " asks for consent",
		Attempts: "Too many failed attempts",
		Disputed: d.AskedBy + " says that a check is wrong",
	}[d.Kind]
}

// Verb says how the decision was answered.
func (d Decision) Verb() string {
	switch {
	case d.Relayed:
		return "relayed the answer"
	case d.Allowed == nil:
		return "answered"
	case *d.Allowed:
		return "allowed"
	default:
		return "refused"
	}
}

// Headline returns the start of the question, as one line.
func (d Decision) Headline() string {
	return fmt.Sprintf("%.200s", domain.OneLine(d.Question))
}

// Command returns the command with which a person settles an open decision.
func (d Decision) Command() string {
	switch {
	case d.Kind.IsYesOrNo():
		return "sinaris decision allow " + d.ID.String()
	case d.Dispute != nil:
		return "sinaris decision settle " + d.ID.String() + " --verdict VERDICT"
	default:
		return "sinaris decision answer " + d.ID.String() + " --answer ANSWER"
	}
}
