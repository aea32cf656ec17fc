// Package memory keeps what a workspace has learnt: short facts with a source and a date, which may be tied to files.
package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Memory is one thing that is worth knowing next time.
type Memory struct {
	ID         domain.MemoryID  `json:"id"`
	Body       string           `json:"body" doc:"Markdown."`
	Source     string           `json:"source" doc:"Where it comes from: what its author gave, or else the task that was being worked on, or else its author."`
	Files      []File           `json:"files" nullable:"false"`
	Stale      bool             `json:"stale" doc:"Whether one of its files has changed since."`
	Author     string           `json:"author"`
	AuthorKind domain.ActorKind `json:"author_kind" enum:"person,agent"`
	CreatedAt  time.Time        `json:"created_at"`
}

// Tie is a file that a memory is about.
type Tie struct {
	Path   string `json:"path" doc:"From the checkout's root."`
	Digest string `json:"digest,omitempty" doc:"Of its content, by which a client can tell that it has changed."`
}

// File is a [Tie] as it stands.
type File struct {
	Tie
	Changed bool `json:"changed" doc:"The Hub knows this from completed tasks. The CLI goes by the digest where it can."`
}

// Changed returns the paths of the files that have.
func (m Memory) Changed() (paths []string) {
	for _, file := range m.Files {
		if file.Changed {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Result is the answer that carries one memory.
type Result struct {
	Memory Memory `json:"memory"`
}

// Service carries out the use cases of memory.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// AddRequest asks to remember something.
type AddRequest struct {
	Body      string     `json:"body" doc:"Up to 4,000 characters. The same text again renews the memory that has it."`
	Source    string     `json:"source,omitempty" doc:"Where it comes from, such as a URL or an id."`
	Files     []Tie      `json:"files,omitempty"`
	Embedding *Embedding `json:"embedding,omitempty"`
}

func (r AddRequest) params() (params query.MemorySaveParams, err error) {
	params = query.MemorySaveParams{Body: domain.Prose(r.Body), Source: domain.OneLine(r.Source), Files: []string{}, Digests: []string{}}
	err = domain.FirstProblem(
		domain.RequireText("body", r.Body, domain.MaxLineLength), domain.CheckText("source", r.Source, domain.MaxTitleLength),
		domain.CheckCount("files", len(r.Files), domain.MaxMemoryFiles), r.Embedding.check(),
	)
	if err != nil {
		return params, err
	}
	for _, file := range r.Files {
		path, err := domain.CleanPath("files", file.Path)
		if err != nil {
			return params, err
		}
		if err := domain.CheckText("digest", file.Digest, domain.MaxNameLength); err != nil {
			return params, err
		}
		if !slices.Contains(params.Files, path) {
			params.Files, params.Digests = append(params.Files, path), append(params.Digests, file.Digest)
		}
	}
	return params, nil
}

// Add remembers something. Its event does not quote it, so that it can be forgotten.
func (s *Service) Add(ctx context.Context, actor domain.Actor, request AddRequest) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	params, err := request.params()
	if err != nil {
		return Result{}, err
	}
	params.WorkspaceID, params.SessionID, params.Author, params.AuthorKind = actor.Workspace.ID, actor.SessionID(), actor.Name(), string(actor.Kind)
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (_ Result, err error) {
		if params.ID, err = tx.NextNumber(ctx, "memory"); err != nil {
			return Result{}, err
		}
		id, err := save(ctx, tx, params)
		if err != nil {
			return Result{}, err
		}
		if err := checkRoom(ctx, tx); err != nil {
			return Result{}, err
		}
		if err := request.Embedding.save(ctx, tx, id); err != nil {
			return Result{}, err
		}
		added, err := find(ctx, tx, domain.MemoryID(id).String())
		if err != nil {
			return Result{}, err
		}
		return Result{added}, feed.Record(ctx, tx, feed.Fact{Type: feed.MemoryAdded, Subject: added.ID.String(), Summary: "remembered"})
	})
}

// save keeps the source and the files of a memory that is renewed without any.
func save(ctx context.Context, tx *store.Tx, params query.MemorySaveParams) (int64, error) {
	old, err := tx.MemoryGetByBody(ctx, params.WorkspaceID, params.Body)
	if err != nil && !db.IsMissing(err) {
		return 0, err
	}
	if params.Now, params.Source = tx.Now, cmp.Or(params.Source, old.Source); len(params.Files) == 0 && len(old.Files) > 0 {
		params.Files, params.Digests = old.Files, make([]string, len(old.Files))
	}
	return tx.MemorySave(ctx, params)
}

func checkRoom(ctx context.Context, tx *store.Tx) error {
	count, err := tx.MemoryCount(ctx, tx.Actor.Workspace.ID)
	if count > domain.MaxMemories {
		return domain.Errorf(domain.TooLarge, "this workspace has %d memories, which is the limit", domain.MaxMemories).
			Next("make room with `sinaris memory forget`").With(domain.Details{Limit: domain.MaxMemories})
	}
	return err
}

// Forget deletes a memory, and returns what it was.
func (s *Service) Forget(ctx context.Context, actor domain.Actor, reference string) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		found, err := find(ctx, tx, reference)
		if err != nil {
			return Result{}, err
		}
		deleted, err := tx.MemoryDelete(ctx, actor.Workspace.ID, int64(found.ID))
		if err != nil {
			return Result{}, err
		}
		if deleted == 0 {
			return Result{}, missing(reference)
		}
		return Result{found}, feed.Record(ctx, tx, feed.Fact{Type: feed.MemoryForgotten, Subject: found.ID.String(), Summary: "forgot"})
	})
}

func missing(reference string) error {
	return domain.Errorf(domain.NotFound, "this workspace has no memory %.100s", reference).Next("sinaris memory list")
}

func find(ctx context.Context, tx *store.Tx, reference string) (Memory, error) {
	found, err := load(ctx, tx, []int64{int64(domain.ParseID[domain.MemoryID](reference))})
	if err != nil {
		return Memory{}, err
	}
	if len(found) == 0 {
		return Memory{}, missing(reference)
	}
	return found[0], nil
}

func load(ctx context.Context, tx *store.Tx, ids []int64) ([]Memory, error) {
	if len(ids) == 0 {
		return []Memory{}, nil
	}
	rows, err := tx.MemoryListByIDs(ctx, tx.Actor.Workspace.ID, ids)
	return domain.Map(rows, memoryOf), err
}

func memoryOf(row query.MemoryListByIDsRow) Memory {
	m := Memory{
		ID: domain.MemoryID(row.ID), Body: row.Body, Source: cmp.Or(row.Source, row.Author), Files: []File{}, Stale: len(row.Changed) > 0,
		Author: row.Author, AuthorKind: domain.ActorKind(row.AuthorKind), CreatedAt: row.CreatedAt,
	}
	if row.Source == "" && row.TaskID != nil {
		m.Source = domain.TaskID(*row.TaskID).String()
	}
	for i, path := range row.Files {
		m.Files = append(m.Files, File{Tie{path, row.Digests[i]}, slices.Contains(row.Changed, path)})
	}
	return m
}

// Origin says on one line who wrote it, from what and when, and whether it may be out of date.
func (m Memory) Origin() string {
	origin := "by " + m.Author
	if m.Source != m.Author {
		origin += ", from " + m.Source
	}
	if origin += ", on " + m.CreatedAt.Format(time.DateOnly); m.Stale {
		origin += "; may be out of date, as " + strings.Join(m.Changed(), ", ") + " changed since"
	}
	return origin
}
