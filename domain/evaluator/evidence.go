package evaluator

import (
	"bytes"
	"context"
	"image"
	_ "image/gif"  // To recognise one.
	_ "image/jpeg" // The same.
	_ "image/png"  // The same.
	"path"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// The media types that are not a picture's. None of the types that evidence gets can hold a script.
const (
	TextType   = "text/plain; charset=utf-8"
	BinaryType = "application/octet-stream"
)

// File describes a piece of evidence.
type File struct {
	ID        uuid.UUID `json:"id"`
	Name      string    `json:"name"`
	MediaType string    `json:"media_type" doc:"By its content: PNG, JPEG or GIF; plain text, which HTML and SVG count as; or else bytes."`
	Size      int64     `json:"size"`
	Author    string    `json:"author"`
}

// IsPicture reports whether a page can show the file as an image.
func (f File) IsPicture() bool {
	return strings.HasPrefix(f.MediaType, "image/")
}

// Evidence is a file with its content.
type Evidence struct {
	File    File   `json:"evidence"`
	Content []byte `json:"content" doc:"Base64."`
}

// AttachRequest is a file for one checkpoint.
type AttachRequest struct {
	Checkpoint int    `json:"checkpoint" doc:"Its number, from 1."`
	Name       string `json:"name"`
	Content    []byte `json:"content" doc:"Base64, of up to 10 MiB."`
}

// MediaTypeOf goes by the content alone, and knows only types that a browser cannot run.
func MediaTypeOf(content []byte) string {
	if _, format, err := image.DecodeConfig(bytes.NewReader(content)); err == nil {
		return "image/" + format
	}
	if utf8.Valid(content) && !bytes.ContainsRune(content, 0) {
		return TextType
	}
	return BinaryType
}

// TooLarge is the refusal for a file that is over the limit.
func TooLarge(name string) error {
	return domain.Errorf(domain.TooLarge, "%.200s is over the limit of %s for a file of evidence", name, humanize.IBytes(domain.MaxEvidenceBytes)).
		Next("attach the part that matters").With(domain.Details{Limit: domain.MaxEvidenceBytes})
}

func (r AttachRequest) check() error {
	switch {
	case len(r.Content) > domain.MaxEvidenceBytes:
		return TooLarge(r.Name)
	case len(r.Content) == 0:
		return domain.Errorf(domain.Invalid, "%.200s is empty", r.Name).Next("attach a file that shows something").With(domain.Details{Field: "content"})
	}
	return domain.RequireText("name", r.Name, domain.MaxTitleLength)
}

// Attach adds evidence to a run that is running or waits for a person.
func (s *Service) Attach(ctx context.Context, actor domain.Actor, reference string, request AttachRequest) (RunResult, error) {
	return s.change(ctx, actor, reference, request.check(), func(tx *store.Tx, run *storedRun) error {
		checkpoint, err := run.checkpoint(request.Checkpoint)
		mayAttach := run.mayGoOn(actor)
		if run.Status == AwaitingReview {
			mayAttach = run.checkOwner(actor)
		}
		if err != nil {
			return err
		}
		if mayAttach != nil {
			return mayAttach
		}
		if err := run.checkRoom(len(request.Content)); err != nil {
			return err
		}
		err = tx.EvidenceAdd(ctx, query.EvidenceAddParams{
			WorkspaceID: actor.Workspace.ID, ID: domain.NewID(), RunID: int64(run.ID), Checkpoint: int64(checkpoint.Number),
			Name: path.Base(domain.OneLine(request.Name)), MediaType: MediaTypeOf(request.Content), Content: request.Content, Author: actor.Name(), Now: tx.Now,
		})
		if err != nil {
			return err
		}
		return run.tell(ctx, tx, feed.JourneyRunRecorded, "attached evidence to "+run.ID.String()+" of")
	})
}

func (r storedRun) checkRoom(more int) error {
	files, size := 1, int64(more)
	for _, checkpoint := range r.Checkpoints {
		for _, file := range checkpoint.Evidence {
			files, size = files+1, size+file.Size
		}
	}
	if size > domain.MaxRunEvidenceBytes {
		return domain.Errorf(domain.TooLarge, "this takes the evidence of %s over its limit of %s", r.ID, humanize.IBytes(domain.MaxRunEvidenceBytes)).
			Next("attach only what a reviewer needs").With(domain.Details{Limit: domain.MaxRunEvidenceBytes})
	}
	return domain.CheckCount("files of evidence", files, domain.MaxRunEvidenceFiles)
}

// findEvidence also shows, on what is open, the files of the other runs that wait for the same sign-off.
func (r *storedRun) findEvidence(ctx context.Context, tx *store.Tx) error {
	waiting, err := r.waitingAlike(ctx, tx)
	if err != nil {
		return err
	}
	files, err := tx.EvidenceList(ctx, tx.Actor.Workspace.ID, append(waiting, int64(r.ID)))
	for _, file := range files {
		if checkpoint := &r.Checkpoints[file.Checkpoint-1]; file.RunID == int64(r.ID) || checkpoint.IsOpen() {
			checkpoint.Evidence = append(checkpoint.Evidence, File{file.ID, file.Name, file.MediaType, file.Size, file.Author})
		}
	}
	return err
}

// Evidence returns one file.
func (s *Service) Evidence(ctx context.Context, actor domain.Actor, id string) (Evidence, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Evidence{}, err
	}
	parsed, _ := uuid.Parse(id) // Any other text is the id of none.
	row, err := s.store.Direct(actor).EvidenceGet(ctx, actor.Workspace.ID, parsed)
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no evidence %.100q", id).Next("`sinaris evaluator show RUN` gives the ids")
	}
	return Evidence{File{row.ID, row.Name, row.MediaType, int64(len(row.Content)), row.Author}, row.Content}, err
}
