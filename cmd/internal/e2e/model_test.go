//go:build hosts

package e2e_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

// step is one tool call that a model makes: of the host's shell, or else of the first tool whose name ends in tool.
type step struct {
	shell       string
	tool, input string
}

// model is a provider that takes its steps in order, one for each request that offers tools, and then says that it is done.
type model struct {
	t   *testing.T
	url string

	mu    sync.Mutex
	steps []step
	calls int
	// heard is the last request that offered tools, which holds the whole conversation.
	heard string
}

// offeredTool is a tool in any provider's format.
type offeredTool struct {
	Name                 string
	Function             struct{ Name string }
	Tools                []offeredTool
	FunctionDeclarations []offeredTool
}

// toolCall has no name if the model only speaks.
type toolCall struct{ id, namespace, name, input string }

func startModel(t *testing.T) *model {
	t.Helper()
	m := &model{t: t}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) script(steps ...step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps = steps
}

func (m *model) conversation() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	assert.Empty(m.t, m.steps, "the host stopped asking")
	return m.heard
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct{ Tools []offeredTool }
	_ = json.Unmarshal(body, &request)
	for suffix, speak := range map[string]func(toolCall) []string{
		"/messages": asAnthropic, "/responses": asResponses, "/chat/completions": asChat, ":streamGenerateContent": asGemini,
	} {
		if !strings.HasSuffix(r.URL.Path, suffix) {
			continue
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, data := range speak(m.next(string(body), request.Tools)) {
			var event struct{ Type string }
			if json.Unmarshal([]byte(data), &event) == nil && event.Type != "" {
				fmt.Fprintf(w, "event: %s\n", event.Type)
			}
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
		return
	}
	http.NotFound(w, r)
}

func (m *model) next(request string, tools []offeredTool) toolCall {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	none := toolCall{id: fmt.Sprint(m.calls)}
	if len(tools) == 0 {
		return none // A side request, such as for a title.
	}
	if m.heard = request; len(m.steps) == 0 {
		return none
	}
	due := m.steps[0]
	for _, call := range callsOf(tools, "") {
		if call.id, call.input = none.id, due.inputFor(call.name); call.input != "" {
			m.steps = m.steps[1:]
			return call
		}
	}
	m.t.Errorf("no tool fits %+v among %v", due, callsOf(tools, ""))
	return none
}

func callsOf(tools []offeredTool, namespace string) (calls []toolCall) {
	for _, tool := range tools {
		calls = append(calls, toolCall{namespace: namespace, name: tool.Name + tool.Function.Name})
		calls = append(calls, callsOf(append(tool.Tools, tool.FunctionDeclarations...), tool.Name)...)
	}
	return calls
}

// inputFor returns "" for a tool that is not the step's.
func (s step) inputFor(tool string) string {
	switch {
	case s.shell == "" && strings.HasSuffix(tool, s.tool):
		return s.input
	case s.shell == "":
		return ""
	case tool == "exec_command":
		return fmt.Sprintf(`{"cmd":%q}`, s.shell)
	case strings.EqualFold(tool, "bash"), tool == "run_shell_command":
		return fmt.Sprintf(`{"command":%q,"description":"the next step"}`, s.shell)
	default:
		return ""
	}
}

func asAnthropic(call toolCall) []string {
	block, delta, reason := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	if call.name != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, call.id, call.name)
		delta, reason = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, call.input), "tool_use"
	}
	const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
	return []string{
		`{"type":"message_start","message":{"id":"msg_` + call.id + `","type":"message","role":"assistant","model":"mock","content":[],` + usage + `}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + reason + `"},` + usage + `}`,
		`{"type":"message_stop"}`,
	}
}

func asResponses(call toolCall) []string {
	item := `"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]`
	if call.name != "" {
		item = fmt.Sprintf(`"type":"function_call","call_id":"call_%s","name":%q,"arguments":%q`, call.id, call.name, call.input)
	}
	if call.namespace != "" {
		item += fmt.Sprintf(`,"namespace":%q`, call.namespace)
	}
	return []string{
		`{"type":"response.created","response":{"id":"resp_` + call.id + `"}}`,
		`{"type":"response.output_item.done","output_index":0,"item":{"id":"item_` + call.id + `",` + item + `}}`,
		`{"type":"response.completed","response":{"id":"resp_` + call.id + `","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}`,
	}
}

func asChat(call toolCall) []string {
	delta, reason := `"content":"Done."`, "stop"
	if call.name != "" {
		const format = `"tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%q,"arguments":%q}}]`
		delta, reason = fmt.Sprintf(format, call.id, call.name, call.input), "tool_calls"
	}
	chunk := `{"id":"chat_` + call.id + `","object":"chat.completion.chunk","created":1,"model":"mock","choices":[{"index":0,`
	return []string{
		chunk + `"delta":{"role":"assistant",` + delta + `}}]}`,
		chunk + `"delta":{},"finish_reason":"` + reason + `"}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`,
		"[DONE]",
	}
}

func asGemini(call toolCall) []string {
	part := `{"text":"Done."}`
	if call.name != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.name, call.input)
	}
	const usage = `"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}`
	return []string{`{"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[` + part + `]}}],` + usage + `}`}
}
