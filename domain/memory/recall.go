package memory

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	defaultRecall = 10
	// fusedDamping is how little the first places of a ranking stand out, when two are joined.
	fusedDamping = 10
)

// Embedding is a text's vector. Clients make them, since the Hub holds no provider's key.
type Embedding struct {
	Model  string    `json:"model" doc:"Only vectors of one model are compared."`
	Vector []float32 `json:"vector"`
}

func (e *Embedding) check() error {
	switch {
	case e == nil:
		return nil
	case !slices.ContainsFunc(e.Vector, func(value float32) bool { return value != 0 }):
		return domain.Errorf(domain.Invalid, "the vector is empty or all zeros").Next("send what the model gave").With(domain.Details{Field: "vector"})
	}
	return domain.FirstProblem(
		domain.RequireText("model", e.Model, domain.MaxTitleLength),
		domain.CheckCount("dimensions", len(e.Vector), domain.MaxDimensions),
	)
}

func (e *Embedding) save(ctx context.Context, tx *store.Tx, id int64) error {
	if e == nil {
		return nil
	}
	_, err := tx.MemorySetVector(ctx, query.MemorySetVectorParams{WorkspaceID: tx.Actor.Workspace.ID, ID: id, Model: e.Model, Embedding: e.Vector})
	return err
}

// Embed gives a memory a vector, in place of any of the same model.
func (s *Service) Embed(ctx context.Context, actor domain.Actor, reference string, embedding Embedding) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	if err := embedding.check(); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		found, err := find(ctx, tx, reference)
		if err != nil {
			return Result{}, err
		}
		return Result{found}, embedding.save(ctx, tx, int64(found.ID))
	})
}

// ListRequest asks for a page of memories.
type ListRequest struct {
	domain.Page
	Unembedded string `query:"unembedded" doc:"Only those that have no vector of this model."`
}

// List returns memories, newest first.
func (s *Service) List(ctx context.Context, actor domain.Actor, request ListRequest) (domain.List[Memory], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Memory]{}, err
	}
	before := int64(math.MaxInt64)
	rows, err := request.Open(&before)
	if err != nil {
		return domain.List[Memory]{}, err
	}
	if err := domain.CheckText("unembedded", request.Unembedded, domain.MaxTitleLength); err != nil {
		return domain.List[Memory]{}, err
	}
	tx := s.store.Direct(actor)
	ids, err := tx.MemoryListIDs(ctx, query.MemoryListIDsParams{WorkspaceID: actor.Workspace.ID, Before: before, Unembedded: request.Unembedded, MaxRows: rows})
	if err != nil {
		return domain.List[Memory]{}, err
	}
	memories, err := load(ctx, tx, ids)
	if err != nil {
		return domain.List[Memory]{}, err
	}
	return domain.Cut(request.Page, memories, func(m Memory) int64 { return int64(m.ID) })
}

// QueryRequest asks for the memories that bear on a text.
type QueryRequest struct {
	Text      string     `json:"text" doc:"A memory needs only one of its words."`
	Limit     int        `json:"limit,omitempty" doc:"10 by default, and up to 500."`
	Embedding *Embedding `json:"embedding,omitempty" doc:"The text's. It counts only if the Hub's database has pgvector."`
}

// Query returns the best first.
func (s *Service) Query(ctx context.Context, actor domain.Actor, request QueryRequest) (domain.List[Memory], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Memory]{}, err
	}
	_, err := domain.Page{Limit: request.Limit}.Open(nil)
	if err != nil {
		return domain.List[Memory]{}, err
	}
	if err := domain.RequireText("text", request.Text, domain.MaxLineLength); err != nil {
		return domain.List[Memory]{}, err
	}
	if err := request.Embedding.check(); err != nil {
		return domain.List[Memory]{}, err
	}
	memories, err := Recall(ctx, s.store.Direct(actor), request)
	return domain.List[Memory]{Items: memories}, err
}

// Recall is [Service.Query] inside another use case.
func Recall(ctx context.Context, tx *store.Tx, request QueryRequest) ([]Memory, error) {
	workspace, most := tx.Actor.Workspace.ID, int32(cmp.Or(request.Limit, defaultRecall)) //nolint:gosec // At most a page.
	ids, err := tx.MemoryListIDsByWords(ctx, workspace, request.Text, most)
	if e := request.Embedding; e != nil && err == nil {
		var near []int64
		near, err = tx.MemoryListIDsByMeaning(ctx, query.MemoryListIDsByMeaningParams{WorkspaceID: workspace, Model: e.Model, Embedding: e.Vector, MaxRows: most})
		ids = fuse(ids, near)
	}
	if err != nil {
		return nil, err
	}
	return load(ctx, tx, ids[:min(len(ids), int(most))])
}

// fuse joins rankings by reciprocal rank, since their scores do not compare.
func fuse(rankings ...[]int64) (ids []int64) {
	scores := map[int64]float64{}
	for _, ranking := range rankings {
		for place, id := range ranking {
			if scores[id] == 0 {
				ids = append(ids, id)
			}
			scores[id] += 1 / float64(fusedDamping+place)
		}
	}
	slices.SortStableFunc(ids, func(a, b int64) int { return cmp.Compare(scores[b], scores[a]) })
	return ids
}

// OfPath returns the latest memories that are tied to a file, or to any in a folder.
func OfPath(ctx context.Context, tx *store.Tx, path string, most int32) ([]Memory, error) {
	ids, err := tx.MemoryListIDsOfPath(ctx, tx.Actor.Workspace.ID, path, most)
	if err != nil {
		return nil, err
	}
	return load(ctx, tx, ids)
}
