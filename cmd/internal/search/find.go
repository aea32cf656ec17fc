// Package search finds what bears on some words: the files of a checkout, through its index, and the decisions and memories of its workspace.
//
// It needs no Hub and no model. Text goes to a provider of embeddings only once a person has turned that on for the checkout.
package search

import (
	"context"
	"errors"

	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
)

const (
	// quietFiles are read too quickly for a bar to be seen.
	quietFiles = 200
	// mostLateEmbeddings is how many files a search embeds by the way. More are left to [Learn].
	mostLateEmbeddings = 256
)

// reach is how far a search may send its query to have it embedded.
type reach int

const (
	thisMachine reach = iota
	anyProvider
)

// finding is a search of the checkout. Its index is open until it is closed.
type finding struct {
	*index.Index
	found     index.Found
	text      string
	embedding *memory.Embedding
}

func find(ctx context.Context, env work.Env, text string, limit int, reach reach) (finding, error) {
	if err := domain.RequireText("query", text, domain.MaxLineLength); err != nil {
		return finding{}, err
	}
	fresh, _, err := freshIndex(ctx, env)
	if err != nil {
		return finding{}, err
	}
	f := finding{Index: fresh, text: text}
	env.WarnOf("embeddings were not used", f.embed(ctx, env, reach))

	query := index.Query{Text: text, Limit: limit}
	if f.embedding != nil {
		query.Vector = f.embedding.Vector
	}
	if f.found, err = f.Search(query); err != nil {
		_ = f.Close() // The first failure is the one to report.
		return finding{}, err
	}
	return f, nil
}

// embed gives the query a vector, after the files that have changed.
func (f *finding) embed(ctx context.Context, env work.Env, reach reach) error {
	ctx, cancel := context.WithTimeout(ctx, embeddingTimeout)
	defer cancel()
	e, err := consentedEmbedder(ctx, env)
	if err != nil || !e.isOn() || (reach == thisMachine && !e.provider.IsLocal) {
		return err
	}
	late, err := f.Unembedded(false)
	if err != nil {
		return err
	}
	if len(late) > mostLateEmbeddings {
		return domain.Errorf(domain.NotReady, "%d files have none yet", len(late)).Next("run `sinaris learn`")
	}
	if err := f.Embed(ctx, late, e.documents, countNothing); err != nil {
		return err
	}
	f.embedding, err = e.embed(ctx, f.text, llm.Query)
	return err
}

func countNothing(int64) (advance func(int)) {
	return func(int) {}
}

// freshIndex opens this checkout's index, with all that has changed read in. One that is damaged is built anew.
func freshIndex(ctx context.Context, env work.Env) (*index.Index, index.Changes, error) {
	fresh, changes, err := refreshIndex(ctx, env)
	if errors.Is(err, index.ErrDamaged) && index.Discard(env.Home.Cache, env.Checkout.Root) == nil {
		return refreshIndex(ctx, env)
	}
	return fresh, changes, err
}

func refreshIndex(ctx context.Context, env work.Env) (*index.Index, index.Changes, error) {
	opened, err := index.Open(ctx, env.Home.Cache, env.Checkout.Root)
	if err != nil {
		return nil, index.Changes{}, err
	}
	progress := env.NewProgress()
	defer progress.Clear()
	changes, err := opened.Refresh(ctx, func(total int64) func(int) {
		if total < quietFiles {
			return countNothing(total)
		}
		return progress.Counting("Reading files")(total)
	})
	if err != nil {
		_ = opened.Close() // The first failure is the one to report.
		return nil, changes, err
	}
	return opened, changes, nil
}
