package decision

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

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
	return d, d.tell(ctx, tx, feed.DecisionRequested, "asked for")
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
	return d, d.tell(ctx, tx, feed.DecisionRecorded, "recorded")
}

func create(ctx context.Context, tx *store.Tx, ask Ask) (Decision, error) {
	if err := ask.check(); err != nil {
		return Decision{}, err
	}
	id, err := tx.NextNumber(ctx, "decision")
	if err != nil {
		return Decision{}, err
	}
	row, err := tx.DecisionCreate(ctx, query.DecisionCreateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: id, Kind: string(ask.Kind), Question: domain.Prose(ask.Question),
		Options: domain.Map(ask.Options, domain.OneLine), Recommendation: domain.Prose(ask.Recommendation), Stage: domain.Optional(string(ask.Stage)),
		TaskID: (*int64)(ask.Task), PhaseID: (*int64)(ask.Phase), ProposalID: (*int64)(ask.Proposal), JourneyID: (*int64)(ask.Journey),
		AskedBy: tx.Actor.Name(), AskerID: tx.Actor.SessionID(), Act: domain.Optional(ask.act), Dispute: ask.Dispute.column(), Now: tx.Now,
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
	return domain.FirstProblem(problems...)
}

// Settle answers an open decision, with its event.
func (d Decision) Settle(ctx context.Context, tx *store.Tx, reply Reply) (Decision, error) {
	d, err := d.store(ctx, tx, reply)
	if err != nil {
		return d, err
	}
	return d, d.tell(ctx, tx, feed.DecisionAnswered, strings.Replace(d.Verb(), "the answer", "the answer to", 1))
}

func (d Decision) store(ctx context.Context, tx *store.Tx, reply Reply) (Decision, error) {
	reply, err := d.accept(tx.Actor, reply)
	if err != nil {
		return d, err
	}
	if d.Dispute != nil {
		d.Dispute = new(*d.Dispute)
		d.Dispute.Verdict = reply.Verdict
	}
	row, err := tx.DecisionAnswer(ctx, query.DecisionAnswerParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(d.ID), Answer: domain.Prose(reply.Answer), Allowed: reply.Allow,
		AnsweredBy: tx.Actor.Name(), Relayed: tx.Actor.Kind == domain.Agent, Dispute: d.Dispute.column(), Now: tx.Now,
	})
	if db.IsMissing(err) {
		return d, domain.Errorf(domain.InvalidTransition, "%s is no longer open", d.ID).Next("sinaris decision show %s", d.ID)
	}
	return Of(row), err
}

// accept is the rule for who may answer what, and returns the reply as it is stored.
func (d Decision) accept(actor domain.Actor, reply Reply) (Reply, error) {
	if d.Kind.NeedsMaintainer() {
		if err := actor.Require(domain.Consent); err != nil {
			return reply, err
		}
	}
	switch {
	case d.Dispute != nil:
		return d.acceptVerdict(reply)
	case reply.Verdict != "":
		return reply, domain.Errorf(domain.Invalid, "%s is about no check, so it takes no verdict", d.ID).
			Next("%s", d.Command()).With(domain.Details{Field: "verdict"})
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
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := Of(row).tell(ctx, tx, feed.DecisionWithdrawn, "withdrew"); err != nil {
			return err
		}
	}
	return nil
}

func (d Decision) tell(ctx context.Context, tx *store.Tx, event feed.Type, verb string) error {
	fact := feed.Fact{Type: event, Subject: d.ID.String(), Summary: verb, Data: eventData{d.ID, d.Kind}}
	if d.Kind.NeedsMaintainer() && d.Status == Answered {
		act := audit.Act{Action: string(event), Subject: d.ID.String(), Summary: verb, Details: d}
		if err := audit.Record(tx, act); err != nil {
			return err
		}
	}
	if d.Task != nil {
		fact.Task, fact.Summary = *d.Task, fmt.Sprintf("%s %s on", verb, d.ID)
	}
	return feed.Record(ctx, tx, fact)
}
