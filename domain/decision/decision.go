// Package decision keeps questions for people, and their answers. What an answer sets going is its caller's business.
package decision

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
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
)

// IsYesOrNo reports whether a decision of this kind is allowed or refused, which no agent may relay.
func (k Kind) IsYesOrNo() bool {
	return k == Consent || k == Attempts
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
	Kind           Kind               `json:"kind" enum:"recorded,question,gap,consent,attempts"`
	Question       string             `json:"question"`
	Options        []string           `json:"options" nullable:"false"`
	Recommendation string             `json:"recommendation,omitempty"`
	Stage          Stage              `json:"stage,omitempty" enum:"design,proposal,guide" doc:"Where a gap is."`
	Task           *domain.TaskID     `json:"task_id"`
	Phase          *domain.PhaseID    `json:"phase"`
	Proposal       *domain.ProposalID `json:"proposal" doc:"The proposal that it came from."`
	Journey        *domain.JourneyID  `json:"journey,omitempty" doc:"The journey that consent is asked to change."`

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
	Answer string `json:"answer,omitempty" doc:"Markdown. A yes or no needs none."`
	Allow  *bool  `json:"allow,omitempty" doc:"Required for a request for consent, or for more attempts."`
}

type eventData struct {
	Decision domain.DecisionID `json:"decision"`
	Kind     Kind              `json:"kind"`
}

// Raise opens a decision, with its event.
func Raise(ctx context.Context, tx *store.Tx, ask Ask) (Decision, error) {
	d, err := create(ctx, tx, ask)
	if err != nil {
		return d, err
	}
	return d, d.tell(ctx, tx, "decision.requested", "asked for")
}

// Record stores a decision that has been made. From an agent it counts as its user's answer, relayed.
func Record(ctx context.Context, tx *store.Tx, ask Ask, answer string) (Decision, error) {
	d, err := create(ctx, tx, ask)
	if err != nil {
		return d, err
	}
	if d, err = d.store(ctx, tx, Reply{Answer: answer}); err != nil {
		return d, err
	}
	return d, d.tell(ctx, tx, "decision.recorded", "recorded")
}

func create(ctx context.Context, tx *store.Tx, ask Ask) (Decision, error) {
	if err := ask.check(); err != nil {
		return Decision{}, err
	}
	id, err := tx.CounterAdvance(ctx, tx.Actor.Workspace.ID, "decision", 1)
	if err != nil {
		return Decision{}, err
	}
	row, err := tx.DecisionCreate(ctx, query.DecisionCreateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: id, Kind: string(ask.Kind), Question: domain.Prose(ask.Question),
		Options: domain.Map(ask.Options, domain.OneLine), Recommendation: domain.Prose(ask.Recommendation), Stage: domain.Optional(string(ask.Stage)),
		TaskID: (*int64)(ask.Task), PhaseID: (*int64)(ask.Phase), ProposalID: (*int64)(ask.Proposal), JourneyID: (*int64)(ask.Journey),
		AskedBy: tx.Actor.Name(), AskerID: tx.Actor.SessionID(), Act: domain.Optional(ask.act), Now: tx.Now,
	})
	return Of(row), err
}

func (a Ask) check() error {
	problems := []error{
		domain.RequireText("question", a.Question, domain.MaxTextLength),
		domain.CheckText("recommendation", a.Recommendation, domain.MaxLineLength),
		domain.CheckCount("options", len(a.Options), domain.MaxOptions),
	}
	for _, option := range a.Options {
		problems = append(problems, domain.RequireText("option", option, domain.MaxLineLength))
	}
	return cmp.Or(problems...)
}

// Settle answers an open decision, with its event.
func (d Decision) Settle(ctx context.Context, tx *store.Tx, reply Reply) (Decision, error) {
	d, err := d.store(ctx, tx, reply)
	if err != nil {
		return d, err
	}
	return d, d.tell(ctx, tx, "decision.answered", strings.Replace(d.Verb(), "the answer", "the answer to", 1))
}

func (d Decision) store(ctx context.Context, tx *store.Tx, reply Reply) (Decision, error) {
	reply, err := d.accept(tx.Actor, reply)
	if err != nil {
		return d, err
	}
	row, err := tx.DecisionAnswer(ctx, query.DecisionAnswerParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(d.ID), Answer: domain.Prose(reply.Answer), Allowed: reply.Allow,
		AnsweredBy: tx.Actor.Name(), Relayed: tx.Actor.Kind == domain.Agent, Now: tx.Now,
	})
	if db.IsMissing(err) {
		return d, domain.Errorf(domain.InvalidTransition, "%s is no longer open", d.ID).Next("sinaris decision show %s", d.ID)
	}
	return Of(row), err
}

// accept is the rule for who may answer what, and returns the reply as it is stored.
func (d Decision) accept(actor domain.Actor, reply Reply) (Reply, error) {
	if d.Kind.IsYesOrNo() {
		if err := actor.Require(domain.Consent); err != nil {
			return reply, err
		}
	}
	switch {
	case d.Kind.IsYesOrNo() && reply.Allow == nil:
		return reply, domain.Errorf(domain.Invalid, "%s takes a yes or a no", d.ID).
			Next("run `sinaris decision allow %[1]s` or `sinaris decision refuse %[1]s`", d.ID).With(domain.Details{Field: "allow"})
	case d.Kind.IsYesOrNo():
		reply.Answer = cmp.Or(domain.Prose(reply.Answer), map[bool]string{true: "Yes.", false: "No."}[*reply.Allow])
	case reply.Allow != nil:
		return reply, domain.Errorf(domain.Invalid, "%s takes an answer in words", d.ID).
			Next("sinaris decision answer %s --answer ANSWER", d.ID).With(domain.Details{Field: "allow"})
	}
	return reply, domain.RequireText("answer", reply.Answer, domain.MaxTextLength)
}

// Withdraw closes the open decisions that params select, with their events.
func Withdraw(ctx context.Context, tx *store.Tx, params query.DecisionWithdrawParams) error {
	params.WorkspaceID = tx.Actor.Workspace.ID
	rows, err := tx.DecisionWithdraw(ctx, params)
	for _, row := range rows {
		err = cmp.Or(err, Of(row).tell(ctx, tx, "decision.withdrawn", "withdrew"))
	}
	return err
}

func (d Decision) tell(ctx context.Context, tx *store.Tx, eventType, verb string) error {
	fact := feed.Fact{Type: eventType, Subject: d.ID.String(), Summary: verb, Data: eventData{d.ID, d.Kind}}
	if d.Kind.IsYesOrNo() && d.Allowed != nil {
		act := audit.Act{Action: eventType, Subject: d.ID.String(), Summary: verb, Details: d}
		if err := audit.Record(tx, act); err != nil {
			return err
		}
	}
	if d.Task != nil {
		fact.Task, fact.Summary = *d.Task, fmt.Sprintf("%s %s on", verb, d.ID)
	}
	return feed.Record(ctx, tx, fact)
}

// Of returns the decision in a row.
func Of(row query.Decision) Decision {
	return Decision{
		ID: domain.DecisionID(row.ID), Status: Status(row.Status), AskedBy: row.AskedBy, Asker: row.AskerID, CreatedAt: row.CreatedAt,
		Ask: Ask{
			Kind: Kind(row.Kind), Question: row.Question, Options: row.Options, Recommendation: row.Recommendation, Stage: Stage(domain.ValueOr(row.Stage, "")),
			Task: (*domain.TaskID)(row.TaskID), Phase: (*domain.PhaseID)(row.PhaseID), Proposal: (*domain.ProposalID)(row.ProposalID),
			Journey: (*domain.JourneyID)(row.JourneyID),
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
	if d.Kind.IsYesOrNo() {
		return "sinaris decision allow " + d.ID.String()
	}
	return "sinaris decision answer " + d.ID.String() + " --answer ANSWER"
}
