package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// longestDraftKey keeps a file's name short, in any script.
const longestDraftKey = 50

// DraftRequest asks for a document to start from.
type DraftRequest struct {
	Title string `json:"title,omitempty" doc:"Its heading, from which the file is named."`
}

// PhaseDraftRequest asks for a design to start from.
type PhaseDraftRequest struct {
	DraftRequest
	Milestone string `json:"milestone,omitempty" doc:"By default the proposal's, or else the only one with work left."`
	Proposal  string `json:"proposal,omitempty" doc:"The proposal that it designs."`
}

// Draft is a template and the path to write it to. Nothing is published.
type Draft struct {
	Key string `json:"key"`
	document.File
}

// NewGuide returns the guide's template.
func (s *Service) NewGuide(_ context.Context, actor domain.Actor, request DraftRequest) (Draft, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Draft{}, err
	}
	if err := request.check(); err != nil {
		return Draft{}, err
	}
	content, err := document.GuideKind.Template(document.Blanks{Title: cmp.Or(domain.OneLine(request.Title), actor.Workspace.Name)})
	return Draft{Key: GuideID, File: document.File{Path: document.GuideKind.Folder() + "/project.md", Content: content}}, err
}

// NewProposal returns a proposal's template, at a path that no other caller is ever given.
func (s *Service) NewProposal(ctx context.Context, actor domain.Actor, request DraftRequest) (Draft, error) {
	return change(ctx, s, actor, store.Write, func(tx *store.Tx) (Draft, error) {
		return request.reserve(ctx, tx, document.ProposalKind, document.Blanks{})
	})
}

// NewPhase returns a design's template, at a path that no other caller is ever given.
func (s *Service) NewPhase(ctx context.Context, actor domain.Actor, request PhaseDraftRequest) (Draft, error) {
	return change(ctx, s, actor, store.Write, func(tx *store.Tx) (Draft, error) {
		blanks, err := request.blanks(ctx, tx)
		if err != nil {
			return Draft{}, err
		}
		return request.reserve(ctx, tx, document.PhaseKind, blanks)
	})
}

func (r PhaseDraftRequest) blanks(ctx context.Context, tx *store.Tx) (blanks document.Blanks, err error) {
	if r.Proposal != "" {
		proposal, err := lookup.Proposal(ctx, tx, r.Proposal)
		if err != nil {
			return blanks, err
		}
		blanks = document.Blanks{Title: proposal.Title, Proposal: proposal.Key, Milestone: domain.ValueOr(proposal.MilestoneKey, "")}
	}
	if r.Milestone != "" {
		milestone, err := lookup.Milestone(ctx, tx, r.Milestone)
		blanks.Milestone = milestone.Key
		return blanks, err
	}
	candidates, err := tx.MilestoneListUnended(ctx, tx.Actor.Workspace.ID, 2)
	if len(candidates) == 1 {
		blanks.Milestone = cmp.Or(blanks.Milestone, candidates[0].Key)
	}
	return blanks, err
}

func (r DraftRequest) check() error {
	return domain.CheckText("title", r.Title, domain.MaxTitleLength)
}

// reserve takes the first key of "title", "title-2" and so on that no document has or was given.
func (r DraftRequest) reserve(ctx context.Context, tx *store.Tx, kind document.Kind, blanks document.Blanks) (Draft, error) {
	if err := r.check(); err != nil {
		return Draft{}, err
	}
	blanks.Title = cmp.Or(domain.OneLine(r.Title), blanks.Title, strings.ToUpper(string(kind[:1]))+string(kind[1:]))
	base := cmp.Or(domain.Key(fmt.Sprintf("%.*s", longestDraftKey, domain.Key(blanks.Title))), string(kind))
	if document.CheckKey(string(kind), base) != nil || document.CheckKey(string(kind), base+"-2") != nil {
		base = string(kind) + "-" + base
	}
	taken, err := tx.DocumentListKeys(ctx, tx.Actor.Workspace.ID, string(kind), base)
	if err != nil {
		return Draft{}, err
	}
	slices.Sort(taken)
	key := base
	for n := 2; ; n++ {
		if _, isTaken := slices.BinarySearch(taken, key); !isTaken {
			break
		}
		key = fmt.Sprintf("%s-%d", base, n)
	}
	if _, err := tx.DocumentHold(ctx, tx.Actor.Workspace.ID, string(kind), key); err != nil {
		return Draft{}, err
	}
	content, err := kind.Template(blanks)
	return Draft{Key: key, File: document.File{Path: kind.Folder() + "/" + key + ".md", Content: content}}, err
}
