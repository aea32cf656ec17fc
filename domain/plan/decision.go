package plan

import (
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/store"
)

// DecisionRequest records a decision that has been made.
type DecisionRequest struct {
	Question string `json:"question" doc:"What had to be decided."`
	Answer   string `json:"answer" doc:"What was decided and why, as Markdown."`
	Proposal string `json:"proposal,omitempty" doc:"The proposal whose record_decision this carries out."`
}

// RecordDecision stores a decision for the whole project. From an agent it counts as its user's answer, relayed.
func (s *Service) RecordDecision(ctx context.Context, actor domain.Actor, request DecisionRequest) (decision.Result, error) {
	return change(ctx, s, actor, store.Write, func(tx *store.Tx) (result decision.Result, err error) {
		source, err := sourceNamed(ctx, tx, request.Proposal)
		if err != nil {
			return result, err
		}
		ask := decision.Ask{Kind: decision.Recorded, Question: request.Question, Proposal: domain.Optional(source.id())}
		if result.Decision, err = decision.Record(ctx, tx, ask, request.Answer); err != nil {
			return result, err
		}
		return result, source.credit(ctx, tx, query.ContextChangeAddParams{Action: string(document.RecordDecision), DecisionID: new(int64(result.Decision.ID))})
	})
}
