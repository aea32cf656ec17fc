package llm

import (
	"context"
	"net/url"
	"strings"
)

func gemini() vendor {
	return vendor{
		name: "gemini", keyVariables: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, urlVariables: []string{"GEMINI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"},
		baseURL: "https://generativelanguage.googleapis.com/v1beta", completeURL: withDefaultPath("/v1beta"),
		model: "gemini-flash-latest", embeddingModel: "gemini-embedding-001", wire: generateContent{},
	}
}

type generateContent struct{}

type geminiContent struct {
	Role  string       `json:"role,omitempty"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text    string `json:"text"`
	Thought bool   `json:"thought,omitempty"`
}

func geminiText(role, text string) geminiContent {
	return geminiContent{Role: role, Parts: []geminiPart{{Text: text}}}
}

type geminiRequest struct {
	SystemInstruction geminiContent   `json:"systemInstruction,omitzero"`
	Contents          []geminiContent `json:"contents"`
	GenerationConfig  struct {
		MaxOutputTokens int `json:"maxOutputTokens"`
	} `json:"generationConfig"`
}

type geminiChunk struct {
	Error          *providerError
	PromptFeedback struct{ BlockReason string }
	Candidates     []struct {
		Content      geminiContent
		FinishReason string
	}
	UsageMetadata *struct{ PromptTokenCount, CandidatesTokenCount, ThoughtsTokenCount int }
}

func geminiCall(p Provider, model, method string, body any) call {
	path := "/models/" + url.PathEscape(strings.TrimPrefix(model, "models/")) + ":" + method
	return call{path, map[string]string{"x-goog-api-key": p.key}, body}
}

func (generateContent) complete(ctx context.Context, p Provider, request Request, reply *draft) error {
	var body geminiRequest
	if body.GenerationConfig.MaxOutputTokens = request.MaxTokens; request.System != "" {
		body.SystemInstruction = geminiText("", request.System)
	}
	for _, message := range request.Messages {
		body.Contents = append(body.Contents, geminiText(map[Role]string{User: "user", Assistant: "model"}[message.Role], message.Content))
	}
	return post(ctx, p, geminiCall(p, p.Model, "streamGenerateContent?alt=sse", body), func(chunk geminiChunk) error { return chunk.addTo(reply) })
}

func (c geminiChunk) addTo(reply *draft) error {
	switch usage := c.UsageMetadata; {
	case c.Error != nil:
		return temporary("%s", c.Error.Message)
	case c.PromptFeedback.BlockReason != "":
		return permanent("it blocked the prompt: %s", c.PromptFeedback.BlockReason)
	case usage != nil:
		reply.usage = Usage{usage.PromptTokenCount, usage.CandidatesTokenCount + usage.ThoughtsTokenCount}
	}
	for _, candidate := range c.Candidates {
		for _, part := range candidate.Content.Parts {
			if !part.Thought {
				reply.add(part.Text)
			}
		}
		switch reason := candidate.FinishReason; reason {
		case "":
		case "STOP", "MAX_TOKENS":
			reply.finish(reason == "MAX_TOKENS")
		default:
			return permanent("it stopped the answer: %s", reason)
		}
	}
	return nil
}

func (generateContent) embed(ctx context.Context, p Provider, texts []string, purpose Purpose) (vectors [][]float32, err error) {
	type one struct {
		Model    string        `json:"model"`
		Content  geminiContent `json:"content"`
		TaskType string        `json:"taskType"`
	}
	var body struct {
		Requests []one `json:"requests"`
	}
	task := map[Purpose]string{Document: "RETRIEVAL_DOCUMENT", Query: "RETRIEVAL_QUERY"}[purpose]
	for _, text := range texts {
		body.Requests = append(body.Requests, one{"models/" + strings.TrimPrefix(p.EmbeddingModel, "models/"), geminiText("", text), task})
	}
	type answer struct{ Embeddings []struct{ Values []float32 } }
	err = post(ctx, p, geminiCall(p, p.EmbeddingModel, "batchEmbedContents", body), func(all answer) error {
		for _, embedding := range all.Embeddings {
			vectors = append(vectors, embedding.Values)
		}
		return nil
	})
	return vectors, err
}
