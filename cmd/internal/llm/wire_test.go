package llm_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/domain"
)

const key = "the-own-key"

// format is what one provider must be sent, and how it answers "Hello" with 7 tokens in and 2 out.
type format struct {
	keyVariable, urlVariable, header string
	path, request                    string
	// stream's first part has text, and its later ones end it. failure is an error in the middle of one.
	stream           []string
	failure, refusal string

	embedPath, embedRequest, embedAnswer string
}

const turns = `{"role":"user","content":"Hi"},{"role":"assistant","content":"Yes?"},{"role":"user","content":"Greet"}`
const withSystem = `"model":"m","stream":true,"messages":[{"role":"system","content":"Be brief"},` + turns + `]`

func likeOpenAI(prefix string, change func(*format)) format {
	f := format{
		keyVariable: prefix + "_API_KEY", urlVariable: prefix + "_BASE_URL", header: "Authorization: Bearer " + key, path: "/chat/completions",
		request: `{` + withSystem + `,"max_completion_tokens":50,"stream_options":{"include_usage":true}}`,
		stream: []string{
			": keep-alive\n\ndata: " + `{"choices":[{"delta":{"role":"assistant","content":"Hel"},"finish_reason":null}],"usage":null}`,
			`data: {"choices":[{"delta":{"content":"lo"}}]}`, `data: {"choices":[{"delta":{"content":null},"finish_reason":"stop"}]}`,
			`data: {"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":2}}`, "data: [DONE]",
		},
		failure: `data: {"error":{"message":"it broke","code":502}}`, refusal: `{"error":{"message":"no such key: ` + key + `"}}`,
		embedPath: "/embeddings", embedRequest: `{"model":"e","input":["a","b"]}`,
		embedAnswer: `{"data":[{"index":1,"embedding":[3,4]},{"index":0,"embedding":[1,2]}]}`,
	}
	change(&f)
	return f
}

func formats() map[string]format {
	return map[string]format{
		"openai":     likeOpenAI("OPENAI", func(*format) {}),
		"openrouter": likeOpenAI("OPENROUTER", func(*format) {}),
		"groq": likeOpenAI("GROQ", func(f *format) {
			f.path, f.embedPath = "/openai/v1"+f.path, "/openai/v1"+f.embedPath
			f.stream[3] = `data: {"choices":[],"x_groq":{"usage":{"prompt_tokens":7,"completion_tokens":2}}}`
		}),
		"azure": likeOpenAI("AZURE_OPENAI", func(f *format) {
			f.urlVariable, f.header, f.path, f.embedPath = "AZURE_OPENAI_ENDPOINT", "Api-Key: "+key, "/openai/v1"+f.path, "/openai/v1"+f.embedPath
		}),
		"mistral": likeOpenAI("MISTRAL", func(f *format) {
			f.request, f.refusal = `{`+withSystem+`,"max_tokens":50}`, `{"detail":"no such key"}`
			f.stream[1] = `data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"text":"Hm"}]},{"type":"text","text":"lo"}]}}]}`
		}),
		"anthropic": {
			keyVariable: "ANTHROPIC_API_KEY", urlVariable: "ANTHROPIC_BASE_URL", header: "X-Api-Key: " + key + "\nAnthropic-Version: 2023-06-01",
			path: "/v1/messages", request: `{"model":"m","stream":true,"system":"Be brief","max_tokens":50,"messages":[` + turns + `]}`,
			stream: []string{
				"event: message_start\ndata: " + `{"type":"message_start","message":{"usage":{"input_tokens":3,"cache_read_input_tokens":4,"output_tokens":1}}}` +
					"\n\nevent: content_block_delta\ndata: " + `{"type":"content_block_delta","delta":{"type":"text_delta","text":"Hel"}}`,
				`data: {"type":"ping"}`, `data: {"type":"content_block_delta","delta":{"type":"text_delta","text":"lo"}}`,
				`data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":2}}`, `data: {"type":"message_stop"}`,
			},
			failure: "event: error\ndata: " + `{"type":"error","error":{"type":"overloaded_error","message":"it broke"}}`,
			refusal: `{"type":"error","error":{"type":"authentication_error","message":"no such key"}}`,
		},
		"gemini": {
			keyVariable: "GEMINI_API_KEY", urlVariable: "GEMINI_BASE_URL", header: "X-Goog-Api-Key: " + key,
			path: "/v1beta/models/m:streamGenerateContent?alt=sse",
			request: `{"systemInstruction":{"parts":[{"text":"Be brief"}]},"generationConfig":{"maxOutputTokens":50},"contents":[
				{"role":"user","parts":[{"text":"Hi"}]},{"role":"model","parts":[{"text":"Yes?"}]},{"role":"user","parts":[{"text":"Greet"}]}]}`,
			stream: []string{
				`data: {"candidates":[{"content":{"parts":[{"text":"Hm","thought":true},{"text":"Hel"}]}}]}`,
				`data: {"candidates":[{"content":{"parts":[{"text":"lo"}]},"finishReason":"STOP"}],` +
					`"usageMetadata":{"promptTokenCount":7,"candidatesTokenCount":1,"thoughtsTokenCount":1}}`,
			},
			failure: `data: {"error":{"code":503,"message":"it broke"}}`, refusal: `{"error":{"code":401,"message":"no such key"}}`,
			embedPath: "/v1beta/models/e:batchEmbedContents", embedAnswer: `{"embeddings":[{"values":[1,2]},{"values":[3,4]}]}`,
			embedRequest: `{"requests":[{"model":"models/e","content":{"parts":[{"text":"a"}]},"taskType":"RETRIEVAL_QUERY"},
				{"model":"models/e","content":{"parts":[{"text":"b"}]},"taskType":"RETRIEVAL_QUERY"}]}`,
		},
		"cohere": {
			keyVariable: "CO_API_KEY", urlVariable: "COHERE_BASE_URL", header: "Authorization: Bearer " + key,
			path: "/v2/chat", request: `{` + withSystem + `,"max_tokens":50}`,
			stream: []string{
				`data: {"type":"message-start","delta":{"message":{"role":"assistant","content":[]}}}` + "\n\n" +
					`data: {"type":"content-delta","delta":{"message":{"content":{"text":"Hel"}}}}`,
				`data: {"type":"content-delta","delta":{"message":{"content":{"text":"lo"}}}}`,
				`data: {"type":"message-end","delta":{"finish_reason":"COMPLETE","usage":{"tokens":{"input_tokens":7.0,"output_tokens":2.0}}}}`,
			},
			failure: `data: {"type":"message-end","delta":{"finish_reason":"ERROR","error":"it broke"}}`, refusal: `{"message":"no such key"}`,
			embedPath: "/v2/embed", embedAnswer: `{"embeddings":{"float":[[1,2],[3,4]]}}`,
			embedRequest: `{"model":"e","texts":["a","b"],"input_type":"search_query","embedding_types":["float"]}`,
		},
		"ollama": {
			keyVariable: "OLLAMA_API_KEY", urlVariable: "OLLAMA_HOST", header: "Authorization: Bearer " + key,
			path: "/api/chat", request: `{` + withSystem + `,"options":{"num_predict":50,"num_ctx":8192}}`,
			stream: []string{
				`{"message":{"role":"assistant","content":"Hel"},"done":false}`,
				`{"message":{"content":"lo"},"done":true,"done_reason":"stop","prompt_eval_count":7,"eval_count":2}`,
			},
			failure: `{"error":"it broke"}`, refusal: `{"error":"no such key"}`,
			embedPath: "/api/embed", embedRequest: `{"model":"e","input":["a","b"]}`, embedAnswer: `{"embeddings":[[1,2],[3,4]]}`,
		},
	}
}

func greeting() llm.Request {
	messages := []llm.Message{{Role: llm.User, Content: "Hi"}, {Role: llm.Assistant, Content: "Yes?"}, {Role: llm.User, Content: "Greet"}}
	return llm.Request{System: "Be brief", Messages: messages, MaxTokens: 50}
}

// streams answers with these parts.
func streams(parts ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if strings.Contains(parts[0], "data: ") {
			w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		}
		fmt.Fprint(w, strings.Join(parts, "\r\n\r\n"))
	}
}

// serve returns the provider, at a server that checks each request against the format.
func (f format) serve(t *testing.T, name string, answer http.HandlerFunc) llm.Provider {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/tags" {
			return
		}
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		assert.JSONEq(t, map[string]string{f.path: f.request, f.embedPath: f.embedRequest}[r.RequestURI], string(body), r.RequestURI)
		for line := range strings.SplitSeq(f.header+"\nContent-Type: application/json", "\n") {
			name, value, _ := strings.Cut(line, ": ")
			assert.Equal(t, value, r.Header.Get(name))
		}
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	variables := map[string]string{f.keyVariable: key, f.urlVariable: server.URL + "/", "SINARIS_" + strings.ToUpper(name) + "_MODEL": "m"}
	p := settings(t, "[providers."+name+"]\nembedding_model = 'e'", variables).Named(t.Context(), name)
	require.Empty(t, p.Lack)
	return p
}

func settings(t *testing.T, file string, variables map[string]string) llm.Settings {
	t.Helper()
	home := config.Home{Config: t.TempDir()}
	require.NoError(t, os.WriteFile(llm.SettingsPath(home), []byte(file), 0o600))
	loaded, err := llm.Load(home, func(name string) string { return variables[name] })
	require.NoError(t, err)
	return loaded
}

func eachProvider(t *testing.T, test func(t *testing.T, name string, f format)) {
	t.Helper()
	t.Parallel()
	require.Len(t, formats(), len(llm.Names()))
	for _, name := range llm.Names() {
		t.Run(name, func(t *testing.T) { test(t, name, formats()[name]) })
	}
}

func TestEachProviderStreamsItsTextAndCountsItsTokens(t *testing.T) {
	eachProvider(t, func(t *testing.T, name string, f format) { //nolint:thelper // It is the test.
		var pieces []string

		reply, err := f.serve(t, name, streams(f.stream...)).Complete(t.Context(), greeting(), func(text string) { pieces = append(pieces, text) })

		require.NoError(t, err)
		assert.Equal(t, llm.Reply{Text: "Hello", Provider: name, Model: "m", Usage: llm.Usage{InputTokens: 7, OutputTokens: 2}}, reply)
		assert.Equal(t, []string{"Hel", "lo"}, pieces)

		cut := strings.NewReplacer(`"stop"`, `"length"`, "end_turn", "max_tokens", "STOP", "MAX_TOKENS", "COMPLETE", "MAX_TOKENS")
		reply, err = f.serve(t, name, streams(domain.Map(f.stream, cut.Replace)...)).Complete(t.Context(), greeting(), nil)
		require.NoError(t, err)
		assert.True(t, reply.Truncated)
	})
}

func TestEachProvidersFailuresAreNamedAndOnlyThePassingOnesRetried(t *testing.T) {
	eachProvider(t, func(t *testing.T, name string, f format) { //nolint:thelper // It is the test.
		for said, fault := range map[string]struct {
			answer http.HandlerFunc
			tries  int
		}{
			"broke off":      {streams(f.stream[0]), 3},
			"cannot be read": {streams(f.stream[0], f.stream[1][:len(f.stream[1])-3]), 3},
			"it broke":       {streams(f.stream[0], f.failure), 3},
			"503":            {refuses(http.StatusServiceUnavailable, "<html>"), 3},
			"307":            {refuses(http.StatusTemporaryRedirect, "", "Location", "/elsewhere"), 1},

			"it refused the key, with 401 Unauthorized: no such key": {refuses(http.StatusUnauthorized, f.refusal), 1},
		} {
			tries := 0
			router := llm.Router{Route: []llm.Provider{f.serve(t, name, fault.answer)}, AdjustWait: noWait, OnFailure: func(_, _ string) { tries++ }}

			_, err := router.Complete(t.Context(), greeting())

			require.ErrorContains(t, err, said)
			assert.NotContains(t, err.Error(), key)
			assert.Equal(t, fault.tries, tries, said)
		}
	})
}

func TestEachProviderThatEmbedsKeepsTheTextsOrder(t *testing.T) {
	eachProvider(t, func(t *testing.T, name string, f format) { //nolint:thelper // It is the test.
		vectors, err := f.serve(t, name, streams(cmp.Or(f.embedAnswer, "{}"))).Embed(t.Context(), []string{"a", "b"}, llm.Query)
		if name == "anthropic" {
			require.ErrorContains(t, err, "no model for embeddings")
			return
		}
		require.NoError(t, err)
		assert.Equal(t, [][]float32{{1, 2}, {3, 4}}, vectors)
		_, err = f.serve(t, name, streams("{}")).Embed(t.Context(), []string{"a", "b"}, llm.Query)
		require.ErrorContains(t, err, "a vector for each")
	})
}

func TestAServerThatDoesNotStreamIsUnderstood(t *testing.T) {
	t.Parallel()
	p := formats()["openai"].serve(t, "openai", streams(`{"choices":[{"message":{"content":"Hello"}}]}`))

	reply, err := p.Complete(t.Context(), greeting(), nil)

	require.NoError(t, err)
	assert.Equal(t, "Hello", reply.Text)
}
