package cli

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/memory"
)

const (
	embeddingPatience = 20 * time.Second
	recallPatience    = 3 * time.Second
	// quietFiles are read too quickly for a bar to be seen.
	quietFiles = 200
	// mostLateEmbeddings is how many files a search embeds by the way. More are left to learn.
	mostLateEmbeddings = 256
	mostRecalled       = 3
)

// freshIndex opens this checkout's index, with all that has changed read in. One that is damaged is built anew.
func (a *app) freshIndex(ctx context.Context) (*index.Index, index.Changes, error) {
	x, changes, err := a.refreshIndex(ctx)
	if errors.Is(err, index.ErrDamaged) && index.Discard(a.home.Cache, a.checkout.Root) == nil {
		return a.refreshIndex(ctx)
	}
	return x, changes, err
}

func (a *app) refreshIndex(ctx context.Context) (*index.Index, index.Changes, error) {
	x, err := index.Open(ctx, a.home.Cache, a.checkout.Root)
	if err != nil {
		return nil, index.Changes{}, err
	}
	progress := terminal.NewProgress(a.Err)
	defer progress.Clear()
	changes, err := x.Refresh(ctx, func(total int64) func(int) {
		if total < quietFiles {
			return func(int) {}
		}
		return progress.Counting("Reading files")(total)
	})
	if err != nil {
		_ = x.Close() // The first failure is the one to report.
		return nil, changes, err
	}
	return x, changes, nil
}

// finding is a search of the checkout. Its index is open until it is closed.
type finding struct {
	*index.Index
	found     index.Found
	text      string
	embedding *memory.Embedding
}

// How far a search may send its query to have it embedded.
const (
	anyEmbedder   = false
	localEmbedder = true
)

func (a *app) find(ctx context.Context, text string, limit int, onlyLocal bool) (f finding, err error) {
	if err := domain.RequireText("query", text, domain.MaxLineLength); err != nil {
		return f, err
	}
	if f.Index, _, err = a.freshIndex(ctx); err != nil {
		return f, err
	}
	f.text = text
	a.warnOf("embeddings were not used", a.embedFor(ctx, &f, onlyLocal))
	query := index.Query{Text: text, Limit: limit}
	if f.embedding != nil {
		query.Vector = f.embedding.Vector
	}
	if f.found, err = f.Search(query); err != nil {
		_ = f.Close() // The first failure is the one to report.
	}
	return f, err
}

func (a *app) embedFor(ctx context.Context, f *finding, onlyLocal bool) error {
	ctx, cancel := context.WithTimeout(ctx, embeddingPatience)
	defer cancel()
	e, err := a.consentedEmbedder(ctx)
	if err != nil || !e.isOn() || (onlyLocal && !e.provider.IsLocal) {
		return err
	}
	late, err := f.Unembedded(false)
	if err == nil && len(late) > mostLateEmbeddings {
		return domain.Errorf(domain.NotReady, "%d files have none yet", len(late)).Next("run `sinaris learn`")
	}
	if err == nil {
		err = f.Embed(ctx, late, e.documents, func(int64) func(int) { return func(int) {} })
	}
	if err == nil {
		f.embedding, err = e.embed(ctx, f.text, llm.Query)
	}
	return err
}

// recalled is what the Hub knows that bears on a search.
type recalled struct {
	decisions []knowledge.Match
	memories  []memory.Memory
}

// recall gives nothing outside a workspace, and only warns if the Hub cannot answer.
func (a *app) recall(ctx context.Context, f finding) (r recalled) {
	if a.settings.Workspace == "" {
		return r
	}
	ctx, cancel := context.WithTimeout(ctx, recallPatience)
	defer cancel()
	var both errgroup.Group
	both.Go(func() error {
		request := knowledge.SearchRequest{Text: domain.Head(f.text, domain.MaxTitleLength), Kind: knowledge.Decision, AnyWord: true, Limit: mostRecalled}
		list, err := call[domain.List[knowledge.Match]](ctx, a, client.Get("/knowledge", request))
		r.decisions = list.Items
		return err
	})
	both.Go(func() error {
		list, err := a.queryMemories(ctx, memory.QueryRequest{Text: f.text, Limit: mostRecalled, Embedding: f.embedding})
		r.memories = list.Items
		return err
	})
	a.warnOf("decisions and memories are left out", both.Wait())
	return r
}
