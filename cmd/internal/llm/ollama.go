package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	ollamaName   = "ollama"
	ollamaPort   = "11434"
	probeTimeout = time.Second
	// bytesPerToken errs on the low side, so that the context that is asked for holds the prompt.
	bytesPerToken = 3
	contextStep   = 8192
)

func ollama() vendor {
	return vendor{
		name: ollamaName, keyVariables: []string{"OLLAMA_API_KEY"}, urlVariables: []string{"OLLAMA_BASE_URL", "OLLAMA_HOST"},
		baseURL: "http://127.0.0.1:" + ollamaPort, completeURL: ollamaURL, model: "llama3.2", embeddingModel: "nomic-embed-text", wire: ollamaChat{},
	}
}

// ollamaURL takes a host with no scheme or no port, as OLLAMA_HOST may be.
func ollamaURL(host string) string {
	if strings.Contains(host, "://") {
		return host
	}
	address, err := url.Parse("http://" + host)
	if err != nil {
		return host
	}
	address.Host = net.JoinHostPort(cmp.Or(address.Hostname(), "127.0.0.1"), cmp.Or(address.Port(), ollamaPort))
	return address.String()
}

// isOllamaCloud reports whether Ollama would pass a model's prompts on to its own servers.
func isOllamaCloud(model string) bool {
	return strings.HasSuffix(model, "-cloud") || strings.HasSuffix(model, ":cloud")
}

// probeOllama reports whether it answers, and the first model to chat with that it has on this machine.
func probeOllama(ctx context.Context, p Provider) (model string, answers bool) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.BaseURL+"/api/tags", nil)
	if err != nil {
		return "", false
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return "", false
	}
	defer response.Body.Close()
	var tags struct {
		Models []struct {
			Name       string
			RemoteHost string `json:"remote_host"`
		}
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxEventBytes)).Decode(&tags) // With no list, the default model is tried.
	for _, tag := range tags.Models {
		if !strings.Contains(tag.Name, "embed") && !isOllamaCloud(tag.Name) && tag.RemoteHost == "" {
			return tag.Name, true
		}
	}
	return "", true
}

type ollamaChat struct{}

type ollamaRequest struct {
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	Stream   bool      `json:"stream"`
	Options  struct {
		MaxTokens int `json:"num_predict"`
		Context   int `json:"num_ctx"`
	} `json:"options"`
}

type ollamaLine struct {
	Error      string
	Message    Message
	Done       bool
	DoneReason string `json:"done_reason"`
	Input      int    `json:"prompt_eval_count"`
	Output     int    `json:"eval_count"`
}

func (ollamaChat) complete(ctx context.Context, p Provider, request Request, reply *draft) error {
	body, tokens := ollamaRequest{Model: p.Model, Messages: request.withSystem(), Stream: true}, request.MaxTokens
	for _, message := range body.Messages {
		tokens += len(message.Content) / bytesPerToken
	}
	// Ollama's own default would cut the prompt in silence. Each new size reloads the model, so sizes go in steps.
	body.Options.MaxTokens, body.Options.Context = request.MaxTokens, (tokens/contextStep+1)*contextStep
	return post(ctx, p, call{"/api/chat", bearer(p), body}, func(line ollamaLine) error {
		if line.Error != "" {
			return temporary("%s", line.Error)
		}
		if reply.add(line.Message.Content); line.Done {
			reply.usage = Usage{line.Input, line.Output}
			reply.finish(line.DoneReason == "length")
		}
		return nil
	})
}

func (ollamaChat) embed(ctx context.Context, p Provider, texts []string, _ Purpose) (vectors [][]float32, err error) {
	err = post(ctx, p, call{"/api/embed", bearer(p), embeddingRequest{p.EmbeddingModel, texts}}, func(all struct{ Embeddings [][]float32 }) error {
		vectors = all.Embeddings
		return nil
	})
	return vectors, err
}
