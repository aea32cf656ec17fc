package evaluator

import (
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// WaiveRequest lets the gate open without a journey, for one content.
type WaiveRequest struct {
	Fingerprint string `json:"fingerprint" doc:"Of the content that it is for."`
	Reason      string `json:"reason,omitempty" doc:"It is required, unless the waiver is being withdrawn."`
	Withdraw    bool   `json:"withdraw,omitempty"`
}

// WaiveResult is a journey, and its waiver unless that was withdrawn.
type WaiveResult struct {
	Journey Journey `json:"journey"`
	Waiver  *Waiver `json:"waiver"`
}

// Waive records or withdraws a person's waiver. It lapses with any change to the content or to the journey.
func (s *Service) Waive(ctx context.Context, actor domain.Actor, reference string, request WaiveRequest) (WaiveResult, error) {
	checkReason := domain.RequireText
	if request.Withdraw {
		checkReason = domain.CheckText
	}
	if err := actor.Require(domain.Waive); err != nil {
		return WaiveResult{}, err
	}
	if err := checkReason("reason", request.Reason, domain.MaxLineLength); err != nil {
		return WaiveResult{}, err
	}
	if err := (Content{Fingerprint: request.Fingerprint}).check(); err != nil {
		return WaiveResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (result WaiveResult, err error) {
		if result.Journey, err = findJourney(ctx, tx, reference); err != nil {
			return result, err
		}
		j := result.Journey
		fact := feed.Fact{Type: feed.JourneyWaived, Subject: j.ID.String(), Summary: "waived", Data: request}
		if request.Withdraw {
			fact.Type, fact.Summary = feed.JourneyWaiverWithdrawn, "withdrew the waiver of"
			err = withdraw(ctx, tx, j, request.Fingerprint)
		} else {
			result.Waiver = &Waiver{domain.Prose(request.Reason), actor.Name(), tx.Now}
			err = tx.WaiverSave(ctx, query.WaiverSaveParams{
				WorkspaceID: actor.Workspace.ID, JourneyID: int64(j.ID), Fingerprint: request.Fingerprint, Revision: j.Revision,
				Reason: result.Waiver.Reason, Author: actor.Name(), Now: tx.Now,
			})
		}
		if err != nil {
			return result, err
		}
		return result, feed.Record(ctx, tx, fact)
	})
}

func withdraw(ctx context.Context, tx *store.Tx, j Journey, fingerprint string) error {
	removed, err := tx.WaiverRemove(ctx, tx.Actor.Workspace.ID, int64(j.ID), fingerprint)
	if err == nil && removed == 0 {
		return domain.Errorf(domain.NotFound, "%s has no waiver for this content", j.ID).Next("sinaris evaluator gate")
	}
	return err
}
