package plan

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// GuideID stands for the guide where other documents have an id.
const GuideID = string(document.GuideKind)

// Guide is the project's context, as last published.
type Guide struct {
	Title     string    `json:"title"`
	Revision  int32     `json:"revision"`
	Paths     []string  `json:"paths" nullable:"false"`
	UpdatedAt time.Time `json:"updated_at"`
}

// GuideRequest carries all the guide's files.
type GuideRequest struct {
	Files    document.Files `json:"files" doc:"Every Markdown file of .sinaris/context. One that is left out is no longer part of the guide."`
	Revision int32          `json:"revision,omitempty" doc:"The revision that they were made from. They are refused if another is published, and differs."`
	Proposal string         `json:"proposal,omitempty" doc:"The proposal whose update_project this carries out."`
}

// GuideResult is the answer to publishing the guide.
type GuideResult struct {
	Guide      Guide       `json:"guide"`
	Changed    bool        `json:"changed" doc:"Whether a revision was stored."`
	Milestones []Milestone `json:"milestones" nullable:"false" doc:"Those that the guide lists."`
	Removed    []string    `json:"removed" nullable:"false" doc:"The keys of milestones that it no longer lists, and that nothing was built on."`
}

// GuideDetail is the guide with its text.
type GuideDetail struct {
	Guide    Guide    `json:"guide"`
	Document Document `json:"document"`
}

// PublishGuide stores the guide, and brings the milestones into line with it.
func (s *Service) PublishGuide(ctx context.Context, actor domain.Actor, request GuideRequest) (GuideResult, error) {
	return s.publishGuide(ctx, actor, request, store.Write)
}

// CheckGuide answers as [Service.PublishGuide] would, and changes nothing.
func (s *Service) CheckGuide(ctx context.Context, actor domain.Actor, request GuideRequest) (Verdict, error) {
	result, err := s.publishGuide(ctx, actor, request, store.Rehearse)
	return Verdict{Passed: err == nil, Changed: result.Changed}, err
}

func (s *Service) publishGuide(ctx context.Context, actor domain.Actor, request GuideRequest, how run[GuideResult]) (GuideResult, error) {
	p, err := newPublication(actor, document.GuideKind, request.Files, request.Revision)
	if err != nil {
		return GuideResult{}, err
	}
	guide := document.ReadGuide(p.files, &p.findings)
	return change(ctx, s, actor, how, func(tx *store.Tx) (result GuideResult, err error) {
		if err := p.open(ctx, tx); err != nil {
			return result, err
		}
		if err := p.findings.Err("guide"); err != nil {
			return result, err
		}
		if err := p.store(ctx, tx, GuideID, guide.Title); err != nil {
			return result, err
		}
		if err := creditGuide(ctx, tx, request.Proposal, p.number()); err != nil {
			return result, err
		}
		if result.Milestones, result.Removed, err = syncRoadmap(ctx, tx, roadmapOf(p.previous), guide.Milestones); err != nil {
			return result, err
		}
		result.Changed = p.isChanged()
		result.Guide, err = loadGuide(ctx, tx)
		return result, err
	})
}

func creditGuide(ctx context.Context, tx *store.Tx, reference string, revision int32) error {
	source, err := sourceNamed(ctx, tx, reference)
	if err != nil {
		return err
	}
	if source.exists() && revision <= source.GuideRevision {
		return domain.Errorf(domain.GateFailed, "the guide has not changed since %s was published", source.id()).
			Next("write the change into %s, and publish again", document.GuideKind.Folder())
	}
	return source.credit(ctx, tx, query.ContextChangeAddParams{Action: string(document.UpdateProject), GuideRevision: &revision})
}

// roadmapOf returns a stored guide's milestones by key.
func roadmapOf(revision query.Revision) map[string]document.Milestone {
	roadmap := map[string]document.Milestone{}
	if revision.Number > 0 {
		for _, milestone := range document.ReadGuide(filesOf(revision), new(document.Findings)).Milestones {
			roadmap[milestone.Key] = milestone
		}
	}
	return roadmap
}

func syncRoadmap(ctx context.Context, tx *store.Tx, previous map[string]document.Milestone, listed []document.Milestone) ([]Milestone, []string, error) {
	rows := make([]query.Milestone, len(listed))
	for i, entry := range listed {
		var err error
		if rows[i], err = syncMilestone(ctx, tx, previous[entry.Key], entry); err != nil {
			return nil, nil, err
		}
	}
	keys := domain.Map(listed, func(entry document.Milestone) string { return entry.Key })
	removed, err := tx.MilestoneRemoveUnused(ctx, tx.Actor.Workspace.ID, keys)
	if err != nil {
		return nil, nil, err
	}
	removedKeys := domain.Map(removed, func(row query.MilestoneRemoveUnusedRow) string { return row.Key })
	err = feed.Record(ctx, tx, domain.Map(removedKeys, func(key string) feed.Fact {
		return feed.Fact{Type: feed.MilestoneRemoved, Subject: GuideID, Summary: "removed the milestone " + key + " from"}
	})...)
	if err != nil {
		return nil, nil, err
	}
	milestones, err := milestonesOf(ctx, tx, rows)
	return milestones, removedKeys, err
}

// syncMilestone writes only what the guide itself has changed, so it never undoes an update made by command.
func syncMilestone(ctx context.Context, tx *store.Tx, previous, entry document.Milestone) (query.Milestone, error) {
	row, err := lookup.Milestone(ctx, tx, entry.Key)
	if domain.CodeOf(err) == domain.NotFound {
		return insertMilestone(ctx, tx, entry, fromGuide, nil)
	}
	if err != nil {
		return row, err
	}
	edited := row
	if entry.Title != previous.Title {
		edited.Title = entry.Title
	}
	if entry.Description != previous.Description {
		edited.Description = entry.Description
	}
	return editMilestone(ctx, tx, row, edited)
}

// ShowGuide returns the guide with its text.
func (s *Service) ShowGuide(ctx context.Context, actor domain.Actor, request ShowRequest) (GuideDetail, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (detail GuideDetail, err error) {
		if detail.Guide, err = loadGuide(ctx, tx); err != nil {
			return detail, err
		}
		detail.Document, err = request.load(ctx, tx, document.GuideKind, GuideID)
		return detail, err
	})
}

func loadGuide(ctx context.Context, tx *store.Tx) (Guide, error) {
	row, err := revisionOf(ctx, tx, document.GuideKind, GuideID, 0)
	return Guide{Title: row.Title, Revision: row.Number, Paths: row.Paths, UpdatedAt: row.CreatedAt}, err
}
