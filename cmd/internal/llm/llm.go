// Package llm calls model providers from the user's machine, with the user's keys.
//
// A provider is a [vendor]: its variables and defaults, and a [wire] that speaks its format. To add one, write its file and name it
// in [vendors]. The formats are spoken directly, because linking the makers' SDKs would slow the start of every command.
package llm

import "context"

// Role is who says a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn of a conversation.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
}

// Request is all that a model is sent.
type Request struct {
	System    string    `json:"system"`
	Messages  []Message `json:"messages"`
	MaxTokens int       `json:"max_tokens"`
}

// withSystem is for the formats in which the system's text is the first message.
func (r Request) withSystem() []Message {
	if r.System == "" {
		return r.Messages
	}
	return append([]Message{{Role: "system", Content: r.System}}, r.Messages...)
}

// Usage is what a provider counts for one reply. Output includes thinking.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Reply is a model's whole answer.
type Reply struct {
	Text     string `json:"text"`
	Provider string `json:"provider"`
	Model    string `json:"model"`
	Usage    Usage  `json:"usage"`
	// Truncated says that it was cut at MaxTokens.
	Truncated bool `json:"truncated"`
}

// Purpose is what a text is embedded as, which some models tell apart.
type Purpose int

// The purposes.
const (
	Document Purpose = iota
	Query
)

// wire is a provider's format.
type wire interface {
	// complete streams one reply into the draft, and marks that finished if the stream says it is.
	complete(ctx context.Context, p Provider, request Request, reply *draft) error
}

// embeddingWire is that of a provider which offers embeddings.
type embeddingWire interface {
	embed(ctx context.Context, p Provider, texts []string, purpose Purpose) ([][]float32, error)
}

// vendor is what is known of a provider before any setting.
type vendor struct {
	name string
	// keyVariables and urlVariables are tried in order.
	keyVariables, urlVariables []string
	baseURL                    string
	// completeURL, if set, makes a base URL of what people usually put in its variable.
	completeURL func(address string) string
	// modelVariable, if set, may name the model.
	modelVariable         string
	model, embeddingModel string
	wire                  wire
}

// vendors returns them all, in the default order.
func vendors() []vendor {
	return []vendor{ollama(), groq(), gemini(), openRouter(), openAI(), anthropic(), azure(), mistral(), cohere()}
}
