package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
)

func cohere() vendor {
	return vendor{
		name: "cohere", keyVariables: []string{"CO_API_KEY", "COHERE_API_KEY"}, urlVariables: []string{"COHERE_BASE_URL", "CO_API_URL"},
		baseURL: "https://api.cohere.com", completeURL: func(address string) string { return strings.TrimSuffix(address, "/v2") },
		model: "command-a-03-2025", embeddingModel: "embed-v4.0", wire: cohereChat{},
	}
}

type cohereChat struct{}

type cohereEvent struct {
	Type string
	// Delta has another shape for each type.
	Delta json.RawMessage
}

type cohereDelta struct {
	Message      struct{ Content struct{ Text string } }
	Error        string
	FinishReason string `json:"finish_reason"`
	Usage        struct {
		Tokens cohereTokens
		Billed cohereTokens `json:"billed_units"`
	}
}

type cohereTokens struct {
	Input  float64 `json:"input_tokens"`
	Output float64 `json:"output_tokens"`
}

func (cohereChat) complete(ctx context.Context, p Provider, request Request, reply *draft) error {
	body := chatRequest{Model: p.Model, Messages: request.withSystem(), Stream: true, MaxTokens: request.MaxTokens}
	return post(ctx, p, call{"/v2/chat", bearer(p), body}, func(event cohereEvent) error {
		var delta cohereDelta
		if event.Type != "content-delta" && event.Type != "message-end" {
			return nil
		}
		if err := json.Unmarshal(event.Delta, &delta); err != nil {
			return temporary("its answer cannot be read: %s", err)
		}
		switch reply.add(delta.Message.Content.Text); {
		case delta.Error != "" || delta.FinishReason == "ERROR" || delta.FinishReason == "TIMEOUT":
			return temporary("%s", cmp.Or(delta.Error, "it failed in the middle of its answer"))
		case event.Type == "message-end":
			tokens := cmp.Or(delta.Usage.Tokens, delta.Usage.Billed)
			reply.usage = Usage{int(tokens.Input), int(tokens.Output)}
			reply.finish(delta.FinishReason == "MAX_TOKENS")
		}
		return nil
	})
}

func (cohereChat) embed(ctx context.Context, p Provider, texts []string, purpose Purpose) (vectors [][]float32, err error) {
	body := struct {
		Model     string   `json:"model"`
		Texts     []string `json:"texts"`
		InputType string   `json:"input_type"`
		Types     []string `json:"embedding_types"`
	}{p.EmbeddingModel, texts, map[Purpose]string{Document: "search_document", Query: "search_query"}[purpose], []string{"float"}}
	type answer struct{ Embeddings struct{ Float [][]float32 } }
	err = post(ctx, p, call{"/v2/embed", bearer(p), body}, func(all answer) error {
		vectors = all.Embeddings.Float
		return nil
	})
	return vectors, err
}
