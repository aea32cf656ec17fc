package search

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/cmd/internal/explain"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/handlers/ops"
)

const (
	recallTimeout = 3 * time.Second
	mostRecalled  = 3
)

// recalled is what the Hub knows that bears on a search.
type recalled struct {
	decisions []knowledge.Match
	memories  []memory.Memory
}

// recall gives nothing outside a workspace, and only warns if the Hub cannot answer.
func recall(ctx context.Context, env work.Env, f finding) (r recalled) {
	if env.Hub.Workspace == "" {
		return r
	}
	ctx, cancel := context.WithTimeout(ctx, recallTimeout)
	defer cancel()
	var both errgroup.Group
	both.Go(func() error {
		request := knowledge.SearchRequest{Text: domain.Head(f.text, domain.MaxTitleLength), Kind: knowledge.Decision, AnyWord: true, Limit: mostRecalled}
		list, err := ops.KnowledgeSearch.Call(ctx, env.Hub, request)
		r.decisions = list.Items
		return err
	})
	both.Go(func() error {
		list, err := queryMemories(ctx, env, memory.QueryRequest{Text: f.text, Limit: mostRecalled, Embedding: f.embedding})
		r.memories = list.Items
		return err
	})
	env.WarnOf("decisions and memories are left out", both.Wait())
	return r
}

func (r recalled) notes() (notes []explain.Note) {
	for _, d := range r.decisions {
		notes = append(notes, explain.Note{Label: "Decision " + d.ID, Text: d.Title + "\n" + d.Excerpt})
	}
	for _, m := range r.memories {
		notes = append(notes, explain.Note{Label: "Memory " + m.ID.String() + ", " + m.Origin(), Text: m.Body})
	}
	return notes
}
