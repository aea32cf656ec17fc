package search

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
)

const embeddingTimeout = 20 * time.Second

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

func (e embedder) embed(ctx context.Context, text string, purpose llm.Purpose) (*memory.Embedding, error) {
	text, err := secrets.Redact(text, os.Environ())
	if err != nil {
		return nil, err
	}
	vectors, err := e.provider.Embed(ctx, []string{text}, purpose)
	if err != nil {
		return nil, err
	}
	return &memory.Embedding{Model: e.model(), Vector: vectors[0]}, nil
}

func embedderNamed(ctx context.Context, home config.Home, name string) (embedder, error) {
	settings, err := llm.Load(home, os.Getenv)
	if err != nil {
		return embedder{}, err
	}
	if !slices.Contains(llm.Names(), name) {
		return embedder{}, domain.Errorf(domain.Invalid, "there is no provider %q", name).Next("sinaris learn --embeddings off")
	}
	switch p := settings.Named(ctx, name); {
	case !p.Embeds():
		return embedder{}, domain.Errorf(domain.NotReady, "%s has no model for embeddings", name).
			Next("choose one that has, from `sinaris provider list`, or set its embedding_model in %s", llm.SettingsPath(home))
	case p.Lack != "":
		return embedder{}, domain.Errorf(domain.NotReady, "%s cannot be used for embeddings", name).Next("%s", p.Lack)
	default:
		return embedder{p}, nil
	}
}

// consentedEmbedder refuses a provider whose address or model is no longer the one that the user agreed to.
func consentedEmbedder(ctx context.Context, env work.Env) (embedder, error) {
	consent, err := index.ConsentOf(env.Home.Cache, env.Checkout.Root)
	if err != nil || consent.Provider == "" {
		return embedder{}, err
	}
	e, err := embedderNamed(ctx, env.Home, consent.Provider)
	if err != nil {
		return embedder{}, err
	}
	if now := e.consent(); now != consent {
		return embedder{}, domain.Errorf(domain.NotReady, "embeddings were turned on for %s at %s, and that is now %s at %s",
			consent.Model, consent.Address, now.Model, now.Address).Next("to agree to that, run `sinaris learn --embeddings %s`", consent.Provider)
	}
	return e, nil
}

// CheckEmbeddings says why the provider that this checkout's embeddings were turned on for cannot be used, if so.
func CheckEmbeddings(ctx context.Context, env work.Env) error {
	_, err := consentedEmbedder(ctx, env)
	return err
}

// embedIfOn returns nil if embeddings are off. It only warns of a failure, since words alone still give an answer.
func embedIfOn(ctx context.Context, env work.Env, text string, purpose llm.Purpose) *memory.Embedding {
	ctx, cancel := context.WithTimeout(ctx, embeddingTimeout)
	defer cancel()
	e, err := consentedEmbedder(ctx, env)
	if err != nil || !e.isOn() {
		env.WarnOf("embeddings were not used", err)
		return nil
	}
	embedding, err := e.embed(ctx, text, purpose)
	env.WarnOf("embeddings were not used", err)
	return embedding
}
