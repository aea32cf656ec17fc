package llm

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// embeddingBatch is within every provider's limit.
const embeddingBatch = 64

// Provider is a vendor with the user's settings.
type Provider struct {
	Name           string `json:"name"`
	BaseURL        string `json:"-"`
	Model          string `json:"model"`
	EmbeddingModel string `json:"embedding_model,omitempty"`
	// IsLocal says that what it is sent stays on this machine.
	IsLocal bool `json:"local"`
	// Lack says why it cannot be used, and is empty if it can.
	Lack string `json:"reason,omitempty"`

	key  string
	wire wire
	// isCustom says that the user has set its model or its address, and isAtOwnAddress that their file has set the latter.
	isCustom, isAtOwnAddress bool
}

// draft is a reply on its way in.
type draft struct {
	text   strings.Builder
	onText func(string)
	usage  Usage
	// isFinished tells a stream that has ended from one that has broken.
	isFinished, isTruncated bool
}

func (d *draft) add(text string) {
	if d.text.WriteString(text); text != "" && d.onText != nil {
		d.onText(text)
	}
}

func (d *draft) finish(isTruncated bool) {
	d.isFinished, d.isTruncated = true, isTruncated
}

// Complete makes one try. onText, if set, gets the text as it comes.
func (p Provider) Complete(ctx context.Context, request Request, onText func(string)) (Reply, error) {
	reply := draft{onText: onText}
	switch err := p.wire.complete(ctx, p, request, &reply); {
	case err != nil:
		return Reply{}, err
	case !reply.isFinished:
		return Reply{}, temporary("its answer broke off")
	case strings.TrimSpace(reply.text.String()) == "":
		return Reply{}, permanent("its answer has no text")
	}
	return Reply{Text: reply.text.String(), Provider: p.Name, Model: p.Model, Usage: reply.usage, Truncated: reply.isTruncated}, nil
}

// Embeds reports whether it offers embeddings.
func (p Provider) Embeds() bool {
	_, embeds := p.wire.(embeddingWire)
	return embeds && p.EmbeddingModel != ""
}

// Embed returns a vector for each text, with the router's retries. Another provider's vectors would not compare, so none stands in.
func (p Provider) Embed(ctx context.Context, texts []string, purpose Purpose) (vectors [][]float32, err error) {
	if !p.Embeds() {
		return nil, fmt.Errorf("%s has no model for embeddings", p.Name)
	}
	for batch := range slices.Chunk(texts, embeddingBatch) {
		some, err := retry(ctx, nil, func() ([][]float32, error) { return p.wire.(embeddingWire).embed(ctx, p, batch, purpose) })
		if err == nil && (len(some) != len(batch) || slices.ContainsFunc(some, func(vector []float32) bool { return len(vector) == 0 })) {
			err = permanent("it did not give a vector for each text")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s", p.Name, p.explain(err))
		}
		vectors = append(vectors, some...)
	}
	return vectors, nil
}

// Address is the base URL, less any password in it.
func (p Provider) Address() string {
	address, err := url.Parse(p.BaseURL)
	if err != nil {
		return ""
	}
	return address.Redacted()
}

// explain keeps the key out of a reason, since providers repeat one that they refuse.
func (p Provider) explain(err error) string {
	reason := strings.ReplaceAll(err.Error(), cmp.Or(p.key, "\x00"), "[key]")
	return domain.Head(domain.OneLine(domain.Storable(reason)), 300)
}
