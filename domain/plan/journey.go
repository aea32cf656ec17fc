package plan

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// A journey is a document like the others, with the same keys, revisions and conflicts. What it means is package evaluator's.

// JourneyRevision is a journey that has passed its gate.
type JourneyRevision struct {
	document.Journey
	Path      string
	Number    int32
	IsChanged bool
	Milestone *domain.MilestoneID

	publication *publication
}

// ReadJourney does the part of the gate that needs no database.
func ReadJourney(actor domain.Actor, request PublishRequest) (JourneyRevision, error) {
	p, err := newPublication(actor, document.JourneyKind, document.Files{request.File}, request.Revision)
	if err != nil {
		return JourneyRevision{}, err
	}
	return JourneyRevision{Journey: document.ReadJourney(p.files[0], &p.findings), Path: p.files[0].Path, publication: p}, nil
}

// Open does the rest. The caller holds the exclusive graph lock.
func (r *JourneyRevision) Open(ctx context.Context, tx *store.Tx) error {
	p := r.publication
	err := p.open(ctx, tx)
	if named := r.Journey.Milestone; err == nil && named.Text != "" {
		row, lookupErr := lookup.Milestone(ctx, tx, named.Text)
		r.Milestone, err = new(domain.MilestoneID(row.ID)), p.findings.AddRefusal(named.Place, "unknown_milestone", lookupErr)
	}
	if err != nil {
		return err
	}
	r.Number, r.IsChanged = p.number(), p.isChanged()
	return p.findings.Err("journey")
}

// Store adds the revision and its event, unless the latest has the same content.
func (r *JourneyRevision) Store(ctx context.Context, tx *store.Tx, id domain.JourneyID) error {
	return r.publication.store(ctx, tx, id.String(), r.Title)
}

// JourneyText returns a revision of the journey with a key.
func JourneyText(ctx context.Context, tx *store.Tx, key string, request ShowRequest) (Document, error) {
	return request.load(ctx, tx, document.JourneyKind, key)
}

// NewJourney returns a journey's template, at a path that no other caller is ever given.
func (s *Service) NewJourney(ctx context.Context, actor domain.Actor, request DraftRequest) (Draft, error) {
	return change(ctx, s, actor, store.Write, func(tx *store.Tx) (Draft, error) {
		return request.reserve(ctx, tx, document.JourneyKind, document.Blanks{})
	})
}
