package evaluator

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/store"
)

// JourneyResult is the answer to a change of a journey.
type JourneyResult struct {
	Journey Journey `json:"journey"`
	Changed bool    `json:"changed"`
}

// SaveJourney stores a journey that passes its gate. An agent needs a person's consent to weaken a required one.
func (s *Service) SaveJourney(ctx context.Context, actor domain.Actor, request plan.PublishRequest) (JourneyResult, error) {
	result, err := s.save(ctx, actor, request, store.Write)
	return result, decision.AskConsent(ctx, s.store, actor, err)
}

// CheckJourney answers as [Service.SaveJourney] would, and changes nothing.
func (s *Service) CheckJourney(ctx context.Context, actor domain.Actor, request plan.PublishRequest) (plan.Verdict, error) {
	result, err := s.save(ctx, actor, request, store.Rehearse)
	return plan.Verdict{Passed: err == nil, Changed: result.Changed}, err
}

type transaction = func(context.Context, *store.Store, domain.Actor, func(*store.Tx) (JourneyResult, error)) (JourneyResult, error)

func (s *Service) save(ctx context.Context, actor domain.Actor, request plan.PublishRequest, transact transaction) (JourneyResult, error) {
	next, err := plan.ReadJourney(actor, request)
	if err != nil {
		return JourneyResult{}, err
	}
	return transact(ctx, s.store, actor, func(tx *store.Tx) (JourneyResult, error) {
		if err := tx.LockGraph(ctx, actor.Workspace.ID); err != nil {
			return JourneyResult{}, err
		}
		if err := next.Open(ctx, tx); err != nil {
			return JourneyResult{}, err
		}
		was, err := findJourney(ctx, tx, next.Key)
		switch {
		case domain.CodeOf(err) == domain.NotFound:
			was.ID, err = nextJourneyID(ctx, tx)
		case err == nil && !next.IsChanged:
			return JourneyResult{Journey: was}, nil
		case err == nil:
			err = was.mayChange(ctx, tx, weakening(was, next))
		}
		if err != nil {
			return JourneyResult{}, err
		}
		return storeRevision(ctx, tx, was.ID, next)
	})
}

func nextJourneyID(ctx context.Context, tx *store.Tx) (domain.JourneyID, error) {
	number, err := tx.NextNumber(ctx, "journey")
	if err == nil {
		err = domain.CheckCount("journeys", int(number), domain.MaxJourneys)
	}
	return domain.JourneyID(number), err
}

func storeRevision(ctx context.Context, tx *store.Tx, id domain.JourneyID, next plan.JourneyRevision) (JourneyResult, error) {
	checkpoints, err := json.Marshal(next.Checkpoints)
	if err != nil {
		return JourneyResult{}, err
	}
	row, err := tx.JourneySave(ctx, query.JourneySaveParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: int64(id), Key: next.Key, Title: next.Title, Revision: next.Number, Path: next.Path,
		Required: next.Required, MilestoneID: (*int64)(next.Milestone), Checkpoints: checkpoints, Now: tx.Now,
	})
	if err != nil {
		return JourneyResult{}, err
	}
	if err := next.Store(ctx, tx, id); err != nil {
		return JourneyResult{}, err
	}
	journey, err := journeyOf(ctx, tx, row)
	return JourneyResult{journey, true}, err
}

// weakening spells out what a journey would no longer ask of a release, or is empty if that is nothing.
func weakening(was Journey, next plan.JourneyRevision) string {
	var acts []string
	if !next.Required {
		acts = append(acts, "make it optional")
	}
	if next.Milestone != nil && domain.ValueOr(was.Milestone, 0) != *next.Milestone {
		acts = append(acts, "count it only for "+next.Milestone.String())
	}
	for _, checkpoint := range dropped(was.Checkpoints, next.Checkpoints) {
		acts = append(acts, "remove "+describe(checkpoint))
	}
	if len(acts) == 0 {
		return ""
	}
	for _, checkpoint := range next.Checkpoints {
		if !slices.Contains(was.Checkpoints, checkpoint) {
			acts = append(acts, "add "+describe(checkpoint))
		}
	}
	return fmt.Sprintf("Change revision %d of the required journey %s:\n  %s", was.Revision, was.ID, strings.Join(acts, "\n  "))
}

// dropped returns the checkpoints that none upholds. The same words may stand twice, as under two headings, so those pair off one to one.
func dropped(was, next []document.Checkpoint) (lost []document.Checkpoint) {
	left := slices.Clone(next)
	for _, checkpoint := range was {
		i := slices.Index(left, checkpoint)
		if i < 0 {
			i = slices.IndexFunc(left, func(other document.Checkpoint) bool { return isAsStrictAs(other, checkpoint) })
		}
		if i < 0 {
			lost = append(lost, checkpoint)
		} else if checkpoint.Judge != document.ByCheck {
			left = slices.Delete(left, i, i+1)
		}
	}
	return lost
}

// isAsStrictAs reports whether one checkpoint asks at least what another did. A check goes by its command, and any other by its words.
func isAsStrictAs(next, was document.Checkpoint) bool {
	if was.Judge == document.ByCheck {
		return next.Check == was.Check
	}
	return domain.OneLine(next.Text) == domain.OneLine(was.Text) && (next.Judge == was.Judge || next.Judge == document.ByPerson)
}

func describe(checkpoint document.Checkpoint) string {
	if checkpoint.Judge == document.ByCheck {
		return fmt.Sprintf("the check %#q", checkpoint.Check)
	}
	return fmt.Sprintf("%q, for %s to judge", checkpoint.Text, checkpoint.Judge.Words())
}

// mayChange holds back an act, unless it is empty, that weakens a required journey. Any change ends the requests that were made before it.
func (j Journey) mayChange(ctx context.Context, tx *store.Tx, act string) error {
	if j.Required && act != "" {
		if err := decision.NeedConsent(ctx, tx, decision.Ask{Question: act, Journey: &j.ID}); err != nil {
			return err
		}
	}
	return decision.Withdraw(ctx, tx, query.DecisionWithdrawParams{JourneyID: int64(j.ID)})
}

// DisableJourney takes a journey out of the gate and of runs. An agent needs a person's consent for a required one.
func (s *Service) DisableJourney(ctx context.Context, actor domain.Actor, reference string) (JourneyResult, error) {
	result, err := s.setDisabled(ctx, actor, reference, true)
	return result, decision.AskConsent(ctx, s.store, actor, err)
}

// EnableJourney undoes [Service.DisableJourney].
func (s *Service) EnableJourney(ctx context.Context, actor domain.Actor, reference string) (JourneyResult, error) {
	return s.setDisabled(ctx, actor, reference, false)
}

func (s *Service) setDisabled(ctx context.Context, actor domain.Actor, reference string, isDisabled bool) (JourneyResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return JourneyResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (JourneyResult, error) {
		if err := tx.LockGraph(ctx, actor.Workspace.ID); err != nil {
			return JourneyResult{}, err
		}
		journey, err := findJourney(ctx, tx, reference)
		if err != nil || journey.Disabled == isDisabled {
			return JourneyResult{Journey: journey}, err
		}
		event, verb, act := feed.JourneyEnabled, "enabled", ""
		if isDisabled {
			event, verb = feed.JourneyDisabled, "disabled"
			act = fmt.Sprintf("Disable the required journey %s: %s", journey.ID, journey.Title)
		}
		if err := journey.mayChange(ctx, tx, act); err != nil {
			return JourneyResult{}, err
		}
		if err := tx.JourneySetDisabled(ctx, isDisabled, actor.Workspace.ID, int64(journey.ID)); err != nil {
			return JourneyResult{}, err
		}
		journey.Disabled = isDisabled
		return JourneyResult{journey, true}, feed.Record(ctx, tx, feed.Fact{Type: event, Subject: journey.ID.String(), Summary: verb})
	})
}
