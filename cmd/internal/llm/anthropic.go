package llm

import (
	"context"
	"strings"
)

func anthropic() vendor {
	return vendor{
		name: "anthropic", keyVariables: []string{"ANTHROPIC_API_KEY"}, urlVariables: []string{"ANTHROPIC_BASE_URL"},
		baseURL: "https://api.anthropic.com", completeURL: func(address string) string { return strings.TrimSuffix(address, "/v1") },
		model: "claude-sonnet-5-5", wire: anthropicMessages{},
	}
}

type anthropicMessages struct{}

type anthropicRequest struct {
	Model     string    `json:"model"`
	System    string    `json:"system,omitempty"`
	Messages  []Message `json:"messages"`
	MaxTokens int       `json:"max_tokens"`
	Stream    bool      `json:"stream"`
}

type anthropicEvent struct {
	Type    string
	Error   providerError
	Message struct{ Usage anthropicUsage }
	Usage   anthropicUsage
	Delta   struct {
		Text       string
		StopReason string `json:"stop_reason"`
	}
}

type anthropicUsage struct {
	Input        int `json:"input_tokens"`
	CacheWritten int `json:"cache_creation_input_tokens"`
	CacheRead    int `json:"cache_read_input_tokens"`
	Output       int `json:"output_tokens"`
}

func (anthropicMessages) complete(ctx context.Context, p Provider, request Request, reply *draft) error {
	header := map[string]string{"x-api-key": p.key, "anthropic-version": "2023-06-01"}
	body := anthropicRequest{Model: p.Model, System: request.System, Messages: request.Messages, MaxTokens: request.MaxTokens, Stream: true}
	return post(ctx, p, call{"/v1/messages", header, body}, func(event anthropicEvent) error {
		// Each count is a total so far, and an event may leave any out.
		for _, usage := range []anthropicUsage{event.Message.Usage, event.Usage} {
			reply.usage.InputTokens = max(reply.usage.InputTokens, usage.Input+usage.CacheWritten+usage.CacheRead)
			reply.usage.OutputTokens = max(reply.usage.OutputTokens, usage.Output)
		}
		switch reply.add(event.Delta.Text); {
		case event.Type == "error":
			return temporary("%s", event.Error.Message)
		case event.Delta.StopReason == "refusal":
			return permanent("the model declined to answer")
		case event.Delta.StopReason != "":
			reply.finish(event.Delta.StopReason == "max_tokens")
		}
		return nil
	})
}
