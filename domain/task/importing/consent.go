package importing

import (
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// needConsent holds back an import that would weaken tasks that are here, or make them done without their checks. A dry run only warns of that.
func (p *importPlan) needConsent(ctx context.Context, tx *store.Tx, request ImportRequest) error {
	acts, err := p.weighUpdates(ctx, tx)
	if err != nil || len(acts) == 0 {
		return err
	}
	question := fmt.Sprintf("Import from %s, which would:\n%s", request.Format, strings.Join(acts, "\n"))
	if request.DryRun {
		p.warnings = append(p.warnings, "this needs a person's consent: "+domain.Head(domain.OneLine(question), domain.MaxLineLength))
		return nil
	}
	return decision.NeedConsent(ctx, tx, decision.Ask{Question: question})
}

// weighUpdates works out who will have drafted each task that is updated, and returns the acts that need consent.
func (p *importPlan) weighUpdates(ctx context.Context, tx *store.Tx) (acts []string, err error) {
	if len(p.updated) == 0 {
		return nil, nil
	}
	stored, err := task.LoadAll(ctx, tx, domain.Numbers(idsOf(p.updated)))
	if err != nil {
		return nil, err
	}
	drafters, err := task.DraftersOf(ctx, tx, idsOf(p.updated)...)
	if err != nil {
		return nil, err
	}
	for _, was := range stored {
		t := p.planned[was.ID]
		edit := task.Edit{Task: t.id, Before: task.ContentOf(was), After: p.contentOf(t), Drafters: drafters[t.id], Writer: task.DrafterOf(tx.Actor)}
		t.drafters = edit.NextDrafters()
		if act := edit.Weakening(); act != "" {
			acts = append(acts, act)
		}
		if t.Status == task.Done && was.Status != task.Done && len(edit.GuardedChecks()) > 0 {
			acts = append(acts, fmt.Sprintf("Make %s done without running its checks: %s", t.id, was.Title))
		}
	}
	return acts, nil
}
