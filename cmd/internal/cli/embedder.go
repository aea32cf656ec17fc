package cli

import (
	"context"
	"os"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
)

// embedder is the provider that the user lets a checkout's text go to. The zero value sends nothing.
type embedder struct {
	provider llm.Provider
}

func (e embedder) isOn() bool { return e.provider.Name != "" }

func (e embedder) consent() index.Consent {
	return index.Consent{Provider: e.provider.Name, Model: e.provider.EmbeddingModel, Address: e.provider.Address()}
}

// model names the vectors that compare.
func (e embedder) model() string {
	return e.provider.Name + "/" + e.provider.EmbeddingModel
}

func (e embedder) documents(ctx context.Context, texts []string) ([][]float32, error) {
	return e.provider.Embed(ctx, texts, llm.Document)
}

// embed returns nil if embeddings are off.
func (e embedder) embed(ctx context.Context, text string, purpose llm.Purpose) (embedding *memory.Embedding, err error) {
	if !e.isOn() {
		return embedding, nil
	}
	if text, err = secrets.Redact(text, os.Environ()); err != nil {
		return nil, err
	}
	vectors, err := e.provider.Embed(ctx, []string{text}, purpose)
	if err != nil {
		return nil, err
	}
	return &memory.Embedding{Model: e.model(), Vector: vectors[0]}, nil
}

func (a *app) embedderNamed(ctx context.Context, name string) (embedder, error) {
	settings, err := llm.Load(a.home, os.Getenv)
	if err != nil {
		return embedder{}, err
	}
	if !slices.Contains(llm.Names(), name) {
		return embedder{}, domain.Errorf(domain.Invalid, "there is no provider %q", name).Next("sinaris learn --embeddings off")
	}
	switch p := settings.Named(ctx, name); {
	case !p.Embeds():
		return embedder{}, domain.Errorf(domain.NotReady, "%s has no model for embeddings", name).
			Next("choose one that has, from `sinaris provider list`, or set its embedding_model in %s", llm.SettingsPath(a.home))
	case p.Lack != "":
		return embedder{}, domain.Errorf(domain.NotReady, "%s cannot be used for embeddings", name).Next("%s", p.Lack)
	default:
		return embedder{p}, nil
	}
}

// consentedEmbedder refuses a provider whose address or model is no longer the one that the user agreed to.
func (a *app) consentedEmbedder(ctx context.Context) (embedder, error) {
	consent, err := index.ConsentOf(a.home.Cache, a.checkout.Root)
	if err != nil || consent.Provider == "" {
		return embedder{}, err
	}
	e, err := a.embedderNamed(ctx, consent.Provider)
	if now := e.consent(); err == nil && now != consent {
		return embedder{}, domain.Errorf(domain.NotReady, "embeddings were turned on for %s at %s, and that is now %s at %s",
			consent.Model, consent.Address, now.Model, now.Address).Next("to agree to that, run `sinaris learn --embeddings %s`", consent.Provider)
	}
	return e, err
}

// embedIfOn only warns of a failure, since words alone still give an answer.
func (a *app) embedIfOn(ctx context.Context, text string, purpose llm.Purpose) *memory.Embedding {
	ctx, cancel := context.WithTimeout(ctx, embeddingPatience)
	defer cancel()
	e, err := a.consentedEmbedder(ctx)
	var embedding *memory.Embedding
	if err == nil {
		embedding, err = e.embed(ctx, text, purpose)
	}
	a.warnOf("embeddings were not used", err)
	return embedding
}
