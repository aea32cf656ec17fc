package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
)

func openAI() vendor {
	return vendor{
		name: "openai", keyVariables: []string{"OPENAI_API_KEY"}, urlVariables: []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"},
		baseURL: "https://api.openai.com/v1", model: "gpt-5.4-mini", embeddingModel: "text-embedding-3-small", wire: chatCompletions{},
	}
}

func groq() vendor {
	return vendor{
		name: "groq", keyVariables: []string{"GROQ_API_KEY"}, urlVariables: []string{"GROQ_BASE_URL"},
		baseURL: "https://api.groq.com/openai/v1", completeURL: withDefaultPath("/openai/v1"), model: "openai/gpt-oss-120b", wire: chatCompletions{},
	}
}

func openRouter() vendor {
	return vendor{
		name: "openrouter", keyVariables: []string{"OPENROUTER_API_KEY"}, urlVariables: []string{"OPENROUTER_BASE_URL"},
		baseURL: "https://openrouter.ai/api/v1", model: "openrouter/auto", embeddingModel: "openai/text-embedding-3-small", wire: chatCompletions{},
	}
}

// azure has neither a default address nor a default model: a model is the name of the user's own deployment.
func azure() vendor {
	return vendor{
		name: "azure", keyVariables: []string{"AZURE_OPENAI_API_KEY"}, urlVariables: []string{"AZURE_OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT"},
		completeURL: withDefaultPath("/openai/v1"), modelVariable: "AZURE_OPENAI_DEPLOYMENT", wire: chatCompletions{keyHeader: "api-key"},
	}
}

func mistral() vendor {
	return vendor{
		name: "mistral", keyVariables: []string{"MISTRAL_API_KEY"}, urlVariables: []string{"MISTRAL_BASE_URL"},
		baseURL: "https://api.mistral.ai/v1", model: "mistral-medium-latest", embeddingModel: "mistral-embed", wire: chatCompletions{isPlain: true},
	}
}

// chatCompletions is OpenAI's format, which many others speak.
type chatCompletions struct {
	// keyHeader, if set, takes the place of a bearer token.
	keyHeader string
	// isPlain is for a provider that has only max_tokens, sends usage unasked, and refuses fields that it does not know.
	isPlain bool
}

func (w chatCompletions) header(p Provider) map[string]string {
	if w.keyHeader != "" {
		return map[string]string{w.keyHeader: p.key}
	}
	return bearer(p)
}

type chatRequest struct {
	Model               string    `json:"model"`
	Messages            []Message `json:"messages"`
	Stream              bool      `json:"stream"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
	StreamOptions       struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options,omitzero"`
}

// chatChunk is also the shape of a whole answer, from a server that does not stream.
type chatChunk struct {
	Error   *providerError
	Choices []struct {
		Delta, Message struct{ Content chatContent }
		FinishReason   string `json:"finish_reason"`
	}
	Usage *chatUsage
	Groq  struct{ Usage *chatUsage } `json:"x_groq"`
}

type chatUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
}

// chatContent is a text, or a list of parts of which only those of text count.
type chatContent string

func (c *chatContent) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if !strings.HasPrefix(string(data), "[") {
		return json.Unmarshal(data, (*string)(c))
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		*c += chatContent(part.Text)
	}
	return err
}

func (w chatCompletions) complete(ctx context.Context, p Provider, request Request, reply *draft) error {
	body := chatRequest{Model: p.Model, Messages: request.withSystem(), Stream: true}
	if w.isPlain {
		body.MaxTokens = request.MaxTokens
	} else {
		body.MaxCompletionTokens, body.StreamOptions.IncludeUsage = request.MaxTokens, true
	}
	return post(ctx, p, call{"/chat/completions", w.header(p), body}, func(chunk chatChunk) error {
		if chunk.Error != nil {
			return chunk.Error.failure()
		}
		if usage := cmp.Or(chunk.Usage, chunk.Groq.Usage); usage != nil {
			reply.usage = Usage{usage.Prompt, usage.Completion}
		}
		for _, choice := range chunk.Choices {
			switch reply.add(string(choice.Delta.Content + choice.Message.Content)); choice.FinishReason {
			case "error":
				return temporary("it failed in the middle of its answer")
			case "content_filter":
				return permanent("its filter stopped the answer")
			default:
				if choice.FinishReason != "" || choice.Message.Content != "" {
					reply.finish(strings.HasSuffix(choice.FinishReason, "length"))
				}
			}
		}
		return nil
	})
}

// embeddingRequest is Ollama's too.
type embeddingRequest struct {
	Model string   `json:"model"`
	Input []string `json:"input"`
}

func (w chatCompletions) embed(ctx context.Context, p Provider, texts []string, _ Purpose) (vectors [][]float32, err error) {
	type item struct {
		Index     int
		Embedding []float32
	}
	type embeddings struct {
		Data  []item
		Error *providerError
	}
	err = post(ctx, p, call{"/embeddings", w.header(p), embeddingRequest{p.EmbeddingModel, texts}}, func(answer embeddings) error {
		if answer.Error != nil {
			return answer.Error.failure()
		}
		slices.SortStableFunc(answer.Data, func(a, b item) int { return a.Index - b.Index })
		for _, one := range answer.Data {
			vectors = append(vectors, one.Embedding)
		}
		return nil
	})
	return vectors, err
}
