package plan

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/rework"
)

// PhaseResult is the answer to saving a design.
type PhaseResult struct {
	Phase   Phase `json:"phase"`
	Changed bool  `json:"changed" doc:"Whether a revision was stored."`
	rework.Changes
	Tasks []task.Summary `json:"tasks" nullable:"false" doc:"All the phase's tasks, as they now stand."`
}

// TaskCounts is [rework.Changes] before any task has its id.
type TaskCounts struct {
	Created   int `json:"created"`
	Updated   int `json:"updated"`
	Cancelled int `json:"cancelled"`
	Flagged   int `json:"flagged"`
}

// SavePhase stores a design that passes its gate, and brings its phase's tasks into line with it.
func (s *Service) SavePhase(ctx context.Context, actor domain.Actor, request PublishRequest) (PhaseResult, error) {
	result, err := s.savePhase(ctx, actor, request, store.Write)
	return result, approval.AskFor(ctx, s.store, actor, decision.AskConsent(ctx, s.store, actor, err))
}

// CheckPhase answers as [Service.SavePhase] would, and changes nothing.
func (s *Service) CheckPhase(ctx context.Context, actor domain.Actor, request PublishRequest) (Verdict, error) {
	result, err := s.savePhase(ctx, actor, request, store.Rehearse)
	counts := TaskCounts{Created: len(result.Created), Updated: len(result.Updated), Cancelled: len(result.Cancelled), Flagged: len(result.Flagged)}
	return Verdict{Passed: err == nil, Changed: result.Changed, Tasks: &counts}, err
}

func (s *Service) savePhase(ctx context.Context, actor domain.Actor, request PublishRequest, how run[PhaseResult]) (PhaseResult, error) {
	p, err := newPublication(actor, document.PhaseKind, document.Files{request.File}, request.Revision)
	if err != nil {
		return PhaseResult{}, err
	}
	gate := designGate{Design: document.ReadDesign(p.files[0], &p.findings), Findings: &p.findings}
	return change(ctx, s, actor, how, func(tx *store.Tx) (result PhaseResult, err error) {
		if err := p.open(ctx, tx); err != nil {
			return result, err
		}
		if p.isChanged() {
			gate.newRevision = p.number()
		}
		planned, err := gate.pass(ctx, tx)
		if err == nil && p.isChanged() {
			err = p.needApproval(ctx, tx, gate.Title, planned)
		}
		if err != nil {
			return result, err
		}
		if err := p.store(ctx, tx, gate.phase.String(), gate.Title); err != nil {
			return result, err
		}
		if err := planned.Apply(ctx, tx); err != nil {
			return result, err
		}
		// Consent that was asked for on an earlier revision is about a design that has gone.
		if p.isChanged() {
			if err := decision.Withdraw(ctx, tx, query.DecisionWithdrawParams{PhaseID: int64(gate.phase)}); err != nil {
				return result, err
			}
		}
		result = PhaseResult{Changed: p.isChanged(), Changes: planned.Changes()}
		if result.Phase, err = findPhase(ctx, tx, p.key); err != nil {
			return result, err
		}
		result.Tasks, err = task.OfPhase(ctx, tx, gate.phase)
		return result, err
	})
}

// needApproval ties an approval to the text and to the revision that it would replace, which together make the difference that people saw.
func (p *publication) needApproval(ctx context.Context, tx *store.Tx, title string, planned *rework.Rework) error {
	chains, err := approval.ChainsOf(ctx, tx)
	if err != nil {
		return err
	}
	// Under a chain, a revision is stored only once people have approved it.
	if chains.For(approval.Design).IsSet() {
		planned.MarkApproved()
	}
	matter := approval.Matter{Kind: approval.Design, Subject: p.key, Revision: fmt.Sprintf("%d:%s", p.number(), p.files.Digest())}
	return approval.Need(ctx, tx, matter, func() (string, string) {
		diff := filesOf(p.previous).Diff(p.files, revisionLabel(p.previous.Number), revisionLabel(p.number()))
		return fmt.Sprintf("Save %s of the design %s", revisionLabel(p.number()), title), diff
	})
}
