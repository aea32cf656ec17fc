package plan

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// Decision is a question for a person, with its answer.
type Decision struct {
	ID         domain.DecisionID  `json:"id"`
	Question   string             `json:"question"`
	Answer     string             `json:"answer" doc:"Markdown."`
	AnsweredBy string             `json:"answered_by"`
	Relayed    bool               `json:"relayed" doc:"Whether an agent passed on its user's answer."`
	Proposal   *domain.ProposalID `json:"proposal" doc:"The proposal that it came from."`
	CreatedAt  time.Time          `json:"created_at"`
}

// DecisionRequest records a decision that has been made.
type DecisionRequest struct {
	Question string `json:"question" doc:"What had to be decided, in one line."`
	Answer   string `json:"answer" doc:"What was decided and why, as Markdown."`
	Proposal string `json:"proposal,omitempty" doc:"The proposal whose record_decision this carries out."`
}

// DecisionResult is the answer that carries one decision.
type DecisionResult struct {
	Decision Decision `json:"decision"`
}

// RecordDecision stores a decision. From an agent it counts as its user's answer, relayed.
func (s *Service) RecordDecision(ctx context.Context, actor domain.Actor, request DecisionRequest) (DecisionResult, error) {
	return change(ctx, s, actor, store.Write, func(tx *store.Tx) (DecisionResult, error) {
		source, err := sourceNamed(ctx, tx, request.Proposal)
		if err := cmp.Or(request.check(), err); err != nil {
			return DecisionResult{}, err
		}
		id, err := nextNumber(ctx, tx, "decision")
		if err != nil {
			return DecisionResult{}, err
		}
		row, err := tx.DecisionCreate(ctx, query.DecisionCreateParams{
			WorkspaceID: actor.Workspace.ID, ID: id, Question: domain.OneLine(request.Question), Answer: domain.Prose(request.Answer),
			AnsweredBy: actor.Name(), Relayed: actor.Kind == domain.Agent, ProposalID: domain.Optional(source.ID), Now: tx.Now,
		})
		if err != nil {
			return DecisionResult{}, err
		}
		if err := feed.Record(ctx, tx, feed.Fact{Type: "decision.recorded", Subject: domain.DecisionID(id).String(), Summary: "recorded"}); err != nil {
			return DecisionResult{}, err
		}
		return DecisionResult{decisionOf(row)}, source.credit(ctx, tx, query.ContextChangeAddParams{Action: string(document.RecordDecision), DecisionID: &id})
	})
}

func (r DecisionRequest) check() error {
	return cmp.Or(domain.RequireText("question", r.Question, domain.MaxLineLength), domain.RequireText("answer", r.Answer, domain.MaxTextLength))
}

// ListDecisions returns decisions, newest first.
func (s *Service) ListDecisions(ctx context.Context, actor domain.Actor, page domain.Page) (domain.List[Decision], error) {
	return read(ctx, s, actor, func(tx *store.Tx) (domain.List[Decision], error) { return listDecisions(ctx, tx, page) })
}

func listDecisions(ctx context.Context, tx *store.Tx, page domain.Page) (domain.List[Decision], error) {
	before := int64(math.MaxInt64)
	limit, err := page.Open(&before)
	if err != nil {
		return domain.List[Decision]{}, err
	}
	rows, err := tx.DecisionListNewest(ctx, tx.Actor.Workspace.ID, before, limit)
	if err != nil {
		return domain.List[Decision]{}, err
	}
	return domain.Cut(page, domain.Map(rows, decisionOf), func(d Decision) int64 { return int64(d.ID) })
}

// ShowDecision returns one decision.
func (s *Service) ShowDecision(ctx context.Context, actor domain.Actor, id string) (DecisionResult, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (DecisionResult, error) {
		row, err := lookup.Decision(ctx, tx, id)
		return DecisionResult{decisionOf(row)}, err
	})
}

func decisionOf(row query.Decision) Decision {
	return Decision{
		ID: domain.DecisionID(row.ID), Question: row.Question, Answer: row.Answer, AnsweredBy: row.AnsweredBy, Relayed: row.Relayed,
		Proposal: (*domain.ProposalID)(row.ProposalID), CreatedAt: row.CreatedAt,
	}
}
