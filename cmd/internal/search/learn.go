package search

import (
	"context"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/handlers/ops"
)

// EmbeddingsOff is the choice of no provider.
const EmbeddingsOff = "off"

// LearnRequest says how to index a checkout.
type LearnRequest struct {
	// Embeddings is the provider to use from now on, or [EmbeddingsOff]. Empty keeps the present choice.
	Embeddings string
	// Rebuild discards the index first. DryRun sends nothing, and keeps no choice.
	Rebuild, DryRun bool
}

// LearnResult is what the index holds, and what this run changed.
type LearnResult struct {
	index.Profile
	index.Changes
	// Embeddings is absent while they are off.
	Embeddings *EmbeddingReport `json:"embeddings,omitempty"`
}

// EmbeddingReport is what was sent to a provider, or would be.
type EmbeddingReport struct {
	index.Consent
	Files    int `json:"files"`
	Memories int `json:"memories"`
	// Texts is set by a dry run alone.
	Texts []string `json:"texts,omitempty"`
}

// Learn brings the checkout's index up to date, and with embeddings on, the vectors of its files and of the workspace's memories.
func Learn(ctx context.Context, env work.Env, request LearnRequest) (LearnResult, error) {
	e, err := chooseEmbedder(ctx, env, request)
	if err != nil {
		return LearnResult{}, err
	}
	if request.Rebuild {
		if err := index.Discard(env.Home.Cache, env.Checkout.Root); err != nil {
			return LearnResult{}, err
		}
	}
	fresh, changes, err := freshIndex(ctx, env)
	if err != nil {
		return LearnResult{}, err
	}
	defer fresh.Close()
	profile, err := fresh.Profile()
	if err != nil {
		return LearnResult{}, err
	}

	old, err := index.ConsentOf(env.Home.Cache, env.Checkout.Root)
	isNew := err != nil || old != e.consent()
	if isNew && !request.DryRun {
		if err := fresh.Consent(e.consent()); err != nil {
			return LearnResult{}, err
		}
	}
	result := LearnResult{Profile: profile, Changes: changes}
	if !e.isOn() {
		return result, nil
	}
	result.Embeddings, err = embedNew(ctx, env, fresh, e, isNew, request.DryRun)
	return result, err
}

func chooseEmbedder(ctx context.Context, env work.Env, request LearnRequest) (embedder, error) {
	switch {
	case request.Embeddings == "":
		return consentedEmbedder(ctx, env)
	case request.Embeddings == EmbeddingsOff:
		return embedder{}, nil
	case env.Hub.IsAgent && !request.DryRun:
		return embedder{}, domain.Errorf(domain.Forbidden, "only a person may turn embeddings on, and this command comes from an agent").
			Next("ask your user to run it in their own terminal; search works without them")
	}
	return embedderNamed(ctx, env.Home, request.Embeddings)
}

// embedNew embeds the files that have no vector, or for a new provider all. A new provider that has embedded none is not left on.
func embedNew(ctx context.Context, env work.Env, x *index.Index, e embedder, isNewProvider, dryRun bool) (*EmbeddingReport, error) {
	paths, err := x.Unembedded(isNewProvider)
	var report *EmbeddingReport
	if err == nil {
		report, err = embedAll(ctx, env, x, e, paths, dryRun)
	}
	if err == nil || !isNewProvider || dryRun {
		return report, err
	}
	if left, _ := x.Unembedded(false); len(left) == len(paths) {
		if err := x.Consent(index.Consent{}); err != nil {
			return nil, err
		}
	}
	return nil, err
}

func embedAll(ctx context.Context, env work.Env, x *index.Index, e embedder, paths []string, dryRun bool) (*EmbeddingReport, error) {
	memories := unembeddedMemories(ctx, env, e)
	report := &EmbeddingReport{Consent: e.consent(), Files: len(paths), Memories: len(memories)}
	bodies := domain.Map(memories, func(m memory.Memory) string { return m.Body })
	for i := range bodies {
		if err := redactAll(&bodies[i]); err != nil {
			return nil, err
		}
	}
	if dryRun {
		outlines, err := x.Outlines(paths)
		outlines = append(outlines, bodies...)
		report.Texts = outlines
		return report, err
	}

	stopped := func(cause error) error {
		return domain.Errorf(domain.NotReady, "the index is built, but embedding stopped: %s", cause).
			Next("mend that, and run `sinaris learn --embeddings %s` again", e.provider.Name)
	}
	progress := env.NewProgress()
	defer progress.Clear()
	if err := x.Embed(ctx, paths, e.documents, progress.Counting("Embedding")); err != nil {
		return nil, stopped(err)
	}
	vectors, err := e.documents(ctx, bodies)
	if err != nil {
		return nil, stopped(err)
	}
	for i, m := range memories {
		if _, err := ops.MemoryEmbed.Call(ctx, env.Hub, m.ID.String(), memory.Embedding{Model: e.model(), Vector: vectors[i]}); err != nil {
			env.WarnOf("memories are not embedded", err)
			break
		}
	}
	return report, nil
}

// unembeddedMemories gives none outside a workspace, and only warns if the Hub cannot answer.
func unembeddedMemories(ctx context.Context, env work.Env, e embedder) []memory.Memory {
	if env.Hub.Workspace == "" {
		return nil
	}
	memories, err := client.Collect(func(page domain.Page) (domain.List[memory.Memory], error) {
		return ops.MemoryList.Call(ctx, env.Hub, memory.ListRequest{Page: page, Unembedded: e.model()})
	})
	env.WarnOf("memories are not embedded", err)
	return memories
}
