package plan

import (
	"cmp"
	"context"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// MilestoneRequest asks for a new milestone.
type MilestoneRequest struct {
	Key         string `json:"key" doc:"A short name, by which documents refer to it."`
	Title       string `json:"title"`
	Description string `json:"description,omitempty" doc:"Markdown."`
	Proposal    string `json:"proposal,omitempty" doc:"The proposal whose create_milestone this carries out."`
}

// MilestoneUpdateRequest changes the fields that it names.
type MilestoneUpdateRequest struct {
	Revision    *int32  `json:"revision,omitempty" doc:"The revision that this edit was made from. It is refused if the milestone has moved on."`
	Title       *string `json:"title,omitempty"`
	Description *string `json:"description,omitempty"`
	Proposal    string  `json:"proposal,omitempty" doc:"The proposal whose update_milestone this carries out."`
}

// CreateMilestone adds a milestone. A proposal that asks for it takes over one of that key that no proposal made,
// so that having left it out the first time is no dead end.
func (s *Service) CreateMilestone(ctx context.Context, actor domain.Actor, request MilestoneRequest) (MilestoneResult, error) {
	entry := document.Milestone{Key: domain.Key(request.Key), Title: domain.OneLine(request.Title), Description: domain.Prose(request.Description)}
	return change(ctx, s, actor, store.Write, func(tx *store.Tx) (MilestoneResult, error) {
		if err := entry.Check(); err != nil {
			return MilestoneResult{}, err
		}
		source, err := sourceNamed(ctx, tx, request.Proposal)
		if err != nil {
			return MilestoneResult{}, err
		}
		row, err := createMilestone(ctx, tx, entry, source)
		if err != nil {
			return MilestoneResult{}, err
		}
		if err := source.creditMilestone(ctx, tx, document.CreateMilestone, row); err != nil {
			return MilestoneResult{}, err
		}
		return findMilestone(ctx, tx, row.Key)
	})
}

func createMilestone(ctx context.Context, tx *store.Tx, entry document.Milestone, from source) (query.Milestone, error) {
	row, err := lookup.Milestone(ctx, tx, entry.Key)
	switch isNew := domain.CodeOf(err) == domain.NotFound; {
	case isNew && from.exists():
		return insertMilestone(ctx, tx, entry, fromProposal, &from.ID)
	case isNew:
		return insertMilestone(ctx, tx, entry, fromCommand, nil)
	case err != nil:
		return row, err
	case from.milestoneAction() == document.CreateMilestone && row.ProposalID == nil:
		taken := row
		taken.Title, taken.Description = entry.Title, cmp.Or(entry.Description, row.Description)
		taken.Source, taken.ProposalID = fromProposal, &from.ID
		return editMilestone(ctx, tx, row, taken)
	}
	return row, domain.Errorf(domain.IDConflict, "%s already has the key %s", domain.MilestoneID(row.ID), row.Key).
		Next("choose another key, or change that one with `sinaris milestone update %s`", row.Key).With(domain.Details{Field: "key"})
}

func insertMilestone(ctx context.Context, tx *store.Tx, entry document.Milestone, source string, proposal *int64) (query.Milestone, error) {
	id, err := tx.NextNumber(ctx, "milestone")
	if err != nil {
		return query.Milestone{}, err
	}
	row, err := tx.MilestoneCreate(ctx, query.MilestoneCreateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: id, Key: entry.Key, Title: entry.Title, Description: entry.Description,
		Source: source, ProposalID: proposal, Now: tx.Now,
	})
	if err != nil {
		return row, err
	}
	return row, feed.Record(ctx, tx, feed.Fact{Type: feed.MilestoneCreated, Subject: domain.MilestoneID(id).String(), Summary: "created"})
}

// UpdateMilestone edits a milestone's text. Its key, phases and progress stay.
func (s *Service) UpdateMilestone(ctx context.Context, actor domain.Actor, reference string, request MilestoneUpdateRequest) (MilestoneResult, error) {
	return change(ctx, s, actor, store.Write, func(tx *store.Tx) (MilestoneResult, error) {
		row, err := lookup.Milestone(ctx, tx, reference)
		if err != nil {
			return MilestoneResult{}, err
		}
		edited, err := request.applied(row)
		if err != nil {
			return MilestoneResult{}, err
		}
		source, err := sourceNamed(ctx, tx, request.Proposal)
		if err != nil {
			return MilestoneResult{}, err
		}
		if _, err := editMilestone(ctx, tx, row, edited); err != nil {
			return MilestoneResult{}, err
		}
		if err := source.creditMilestone(ctx, tx, document.UpdateMilestone, row); err != nil {
			return MilestoneResult{}, err
		}
		return findMilestone(ctx, tx, row.Key)
	})
}

func (r MilestoneUpdateRequest) applied(row query.Milestone) (query.Milestone, error) {
	id := domain.MilestoneID(row.ID)
	if r.Title == nil && r.Description == nil {
		return row, domain.Errorf(domain.Invalid, "nothing was named to change").Next("give %s a title or a description", id)
	}
	if r.Revision != nil && *r.Revision != row.Revision {
		return row, domain.Errorf(domain.RevisionConflict, "%s has changed: it is at revision %d, and this edit was made from %d", id, row.Revision, *r.Revision).
			Next("read it again with `sinaris milestone show %s`, then repeat the edit", id).With(domain.Details{Revision: row.Revision})
	}
	row.Title, row.Description = domain.OneLine(domain.ValueOr(r.Title, row.Title)), domain.Prose(domain.ValueOr(r.Description, row.Description))
	return row, document.Milestone{Key: row.Key, Title: row.Title, Description: row.Description}.Check()
}

// editMilestone writes nothing if nothing differs.
func editMilestone(ctx context.Context, tx *store.Tx, row, edited query.Milestone) (query.Milestone, error) {
	if edited == row {
		return row, nil
	}
	edited, err := tx.MilestoneUpdate(ctx, query.MilestoneUpdateParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: row.ID, Title: edited.Title, Description: edited.Description,
		Source: edited.Source, ProposalID: edited.ProposalID,
	})
	if err != nil {
		return row, err
	}
	return edited, feed.Record(ctx, tx, feed.Fact{Type: feed.MilestoneUpdated, Subject: domain.MilestoneID(row.ID).String(), Summary: "updated"})
}
