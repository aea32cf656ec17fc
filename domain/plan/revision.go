package plan

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/store"
)

// shownHistory is how many revisions a [Document] lists.
const shownHistory = 50

// ShowRequest selects a version of a document.
type ShowRequest struct {
	Revision int32 `query:"revision" doc:"By default, the latest."`
	Diff     bool  `query:"diff" doc:"Also give its difference from the revision before."`
}

// Revision is one published version of a document. It never changes.
type Revision struct {
	Number     int32            `json:"revision"`
	Title      string           `json:"title"`
	Author     string           `json:"author"`
	AuthorKind domain.ActorKind `json:"author_kind" enum:"person,agent"`
	CreatedAt  time.Time        `json:"created_at"`
}

// Document is a revision with its text, and those around it.
type Document struct {
	Revision
	Files   document.Files `json:"files" nullable:"false"`
	Diff    string         `json:"diff,omitempty" doc:"If asked for: a unified diff from the revision before."`
	History []Revision     `json:"history" nullable:"false" doc:"Up to 50 revisions around this one, newest first."`
}

func (r ShowRequest) load(ctx context.Context, tx *store.Tx, kind document.Kind, key string) (Document, error) {
	row, err := revisionOf(ctx, tx, kind, key, r.Revision)
	if err != nil {
		return Document{}, err
	}
	shown := Document{Files: filesOf(row)}
	if r.Diff {
		var previous query.Revision
		if row.Number > 1 {
			if previous, err = revisionOf(ctx, tx, kind, key, row.Number-1); err != nil {
				return Document{}, err
			}
		}
		shown.Diff = filesOf(previous).Diff(shown.Files, revisionLabel(previous.Number), revisionLabel(row.Number))
	}

	history, err := tx.RevisionListNewest(ctx, query.RevisionListNewestParams{
		WorkspaceID: tx.Actor.Workspace.ID, Kind: string(kind), Key: key, Before: max(row.Number+shownHistory/2, shownHistory+1), MaxRows: shownHistory,
	})
	for _, other := range history {
		revision := Revision{
			Number: other.Number, Title: other.Title, Author: other.Author, AuthorKind: domain.ActorKind(other.AuthorKind), CreatedAt: other.CreatedAt,
		}
		if shown.History = append(shown.History, revision); other.Number == row.Number {
			shown.Revision = revision
		}
	}
	return shown, err
}

// Published is a document's latest revision, as a checkout needs it to compare its own files.
type Published struct {
	ID       string        `json:"id" doc:"guide, or the id of a proposal, phase or journey."`
	Kind     document.Kind `json:"kind" enum:"guide,proposal,phase,journey"`
	Key      string        `json:"key"`
	Revision int32         `json:"revision"`
	Paths    []string      `json:"paths" nullable:"false"`
	Digest   string        `json:"digest" doc:"The SHA-256 of each file's stored content and a NUL byte, in order of path."`
	Earlier  []string      `json:"earlier" nullable:"false" doc:"The digests of the 20 revisions before."`
	Rejected bool          `json:"rejected" doc:"Whether it is a rejected proposal or a disabled journey."`
}

// ListPublished returns every document that has a revision.
func (s *Service) ListPublished(ctx context.Context, actor domain.Actor, page domain.Page) (domain.List[Published], error) {
	return read(ctx, s, actor, func(tx *store.Tx) (domain.List[Published], error) {
		var after [2]string
		limit, err := page.Open(&after)
		if err != nil {
			return domain.List[Published]{}, err
		}
		rows, err := tx.DocumentListPublished(ctx, query.DocumentListPublishedParams{
			WorkspaceID: actor.Workspace.ID, AfterKind: domain.Key(after[0]), AfterKey: domain.Key(after[1]), MaxRows: limit,
		})
		if err != nil {
			return domain.List[Published]{}, err
		}
		return domain.Cut(page, domain.Map(rows, publishedOf), func(p Published) [2]string { return [2]string{string(p.Kind), p.Key} })
	})
}

func publishedOf(row query.DocumentListPublishedRow) Published {
	kind := document.Kind(row.Kind)
	id := map[document.Kind]string{
		document.GuideKind:    GuideID,
		document.ProposalKind: domain.ProposalID(row.ID).String(),
		document.PhaseKind:    domain.PhaseID(row.ID).String(),
		document.JourneyKind:  domain.JourneyID(row.ID).String(),
	}[kind]
	return Published{ID: id, Kind: kind, Key: row.Key, Revision: row.Number, Paths: row.Paths, Digest: row.Digest, Earlier: row.Earlier, Rejected: row.IsRejected}
}
