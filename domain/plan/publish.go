package plan

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/store"
)

// PublishRequest carries the file of a proposal or a design.
type PublishRequest struct {
	document.File
	Revision int32 `json:"revision,omitempty" doc:"The revision that this text was made from. It is refused if another is published, and differs."`
}

// Verdict is the answer of a check that passed. One that fails is a refusal, the same that publishing would get.
type Verdict struct {
	Passed  bool        `json:"passed"`
	Changed bool        `json:"changed" doc:"Whether publishing would store a revision."`
	Tasks   *TaskCounts `json:"tasks,omitempty" doc:"What saving a design would do to its tasks."`
}

// publication is some files on their way to being a document's revision.
type publication struct {
	kind  document.Kind
	key   string
	files document.Files
	// base is the revision that the files were made from.
	base int32
	// previous is the latest revision. Its number is 0 if there is none.
	previous query.Revision
	findings document.Findings
}

// newPublication does what needs no database, so that a bad file is refused before anything is locked.
func newPublication(actor domain.Actor, kind document.Kind, files document.Files, base int32) (*publication, error) {
	if err := actor.Require(domain.Work); err != nil {
		return nil, err
	}
	files, err := files.Clean()
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, domain.Errorf(domain.NotFound, "there is no Markdown file in %s", kind.Folder()).Next("%s new", kind.Commands())
	}
	p := &publication{kind: kind, key: kind.Key(files[0].Path), files: files, base: base}
	if err := document.CheckKey(string(kind), p.key); err != nil {
		return nil, domain.Errorf(domain.Invalid, "a file's name is its key, and %s", err).Next("rename %s, for instance to json-output.md", files[0].Path)
	}
	return p, nil
}

// open reads the latest revision, and refuses files that would overwrite it unseen.
func (p *publication) open(ctx context.Context, tx *store.Tx) error {
	latest, err := tx.DocumentHold(ctx, tx.Actor.Workspace.ID, string(p.kind), p.key)
	if err != nil || latest == 0 {
		return err
	}
	if p.previous, err = revisionOf(ctx, tx, p.kind, p.key, latest); err != nil {
		return err
	}
	if !p.isChanged() || p.base == latest {
		return nil
	}
	name := p.files[0].Path
	if p.kind == document.GuideKind {
		name = "the guide"
	}
	return domain.Errorf(domain.RevisionConflict, "%s is at revision %d, by %s, and this text was not made from that revision", name, latest, p.previous.Author).
		Next("pull, or merge the difference and name that revision, as in `--revision %d`; a document of its own needs another file name", latest).
		With(domain.Details{
			Revision: latest, Digest: p.previous.Digest, Files: p.previous.Paths,
			Diff: filesOf(p.previous).Diff(p.files, revisionLabel(latest), "yours"),
		})
}

func (p *publication) isChanged() bool {
	return p.files.Digest() != p.previous.Digest
}

// number returns the revision that the document has once the files are stored.
func (p *publication) number() int32 {
	if p.isChanged() {
		return p.previous.Number + 1
	}
	return p.previous.Number
}

type publishedData struct {
	Revision int32 `json:"revision"`
}

// store adds the revision and its event, unless the latest has the same content.
func (p *publication) store(ctx context.Context, tx *store.Tx, subject, title string) error {
	if !p.isChanged() {
		return nil
	}
	err := tx.RevisionAdd(ctx, query.RevisionAddParams{
		WorkspaceID: tx.Actor.Workspace.ID, Kind: string(p.kind), Key: p.key, Number: p.number(), Title: title, Digest: p.files.Digest(),
		Paths: p.files.Paths(), Contents: domain.Map(p.files, func(file document.File) string { return file.Content }),
		Author: tx.Actor.Name(), AuthorKind: string(tx.Actor.Kind), Now: tx.Now,
	})
	if err != nil {
		return err
	}
	event, verb := eventOfPublishing(p.kind)
	fact := feed.Fact{Type: event, Subject: subject, Summary: verb, Data: publishedData{p.number()}}
	if p.number() > 1 {
		fact.Summary = fmt.Sprintf("%s revision %d of", verb, p.number())
	}
	return feed.Record(ctx, tx, fact)
}

func eventOfPublishing(kind document.Kind) (event feed.Type, verb string) {
	switch kind {
	case document.GuideKind:
		event, verb = feed.GuidePublished, "published"
	case document.ProposalKind:
		event, verb = feed.ProposalPublished, "published"
	case document.PhaseKind:
		event, verb = feed.PhaseSaved, "saved"
	case document.JourneyKind:
		event, verb = feed.JourneySaved, "saved"
	}
	return event, verb
}

// revisionOf returns a revision of a document, or the latest if number is 0.
func revisionOf(ctx context.Context, tx *store.Tx, kind document.Kind, key string, number int32) (query.Revision, error) {
	row, err := tx.RevisionGet(ctx, query.RevisionGetParams{WorkspaceID: tx.Actor.Workspace.ID, Kind: string(kind), Key: key, Number: number})
	switch {
	case !db.IsMissing(err):
		return row, err
	case number == 0:
		return row, domain.Errorf(domain.NotFound, "no %s has been published", kind).Next("%s new", kind.Commands())
	default:
		return row, domain.Errorf(domain.NotFound, "%s has no revision %d", key, number).Next("leave the revision out to see the latest, and its history")
	}
}

func filesOf(revision query.Revision) document.Files {
	return document.FilesOf(revision.Paths, revision.Contents)
}

func revisionLabel(number int32) string {
	return fmt.Sprintf("revision %d", number)
}
