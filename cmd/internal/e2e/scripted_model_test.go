package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/domain/pipeline"
)

const (
	// hang is a line that never ends, pause one that agrees once goOn is closed, and outage one that the provider refuses.
	hang, pause, outage = "hang", "pause", "outage"

	agreeing = `{"result": {"summary": "All is well.", "confidence": 0.9, "verdict": "approve",
		"steps": [{"key": "work", "title": "Do the work", "criterion": "It is done"}]}}`
)

// scriptedModel is a model in OpenAI's format. Each specialist says its lines in turn, and after those agrees with everything.
type scriptedModel struct {
	delay time.Duration
	hung  chan string
	goOn  chan struct{}

	mutex sync.Mutex
	lines map[string][]string
	heard map[string][]string
}

func (s shell) withScriptedModel() (shell, *scriptedModel) {
	c := &scriptedModel{hung: make(chan string, 16), goOn: make(chan struct{}), lines: map[string][]string{}, heard: map[string][]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []llm.Message }
		assert.NoError(s.tb, json.NewDecoder(r.Body).Decode(&request))
		name := strings.Fields(request.Messages[0].Content)[2]
		switch line := c.next(name, request.Messages); line {
		case hang:
			c.hung <- name
			<-r.Context().Done()
		case outage:
			http.Error(w, `{"error": {"message": "no such key"}}`, http.StatusUnauthorized)
		case pause:
			c.hung <- name
			<-c.goOn
			line = agreeing
			fallthrough
		default:
			time.Sleep(c.delay)
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, `data: {"choices": [{"delta": {"content": %s}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}`+
				"\n\ndata: [DONE]\n\n", quoted(line))
		}
	}))
	s.tb.Cleanup(server.Close)
	return s.with("OPENAI_BASE_URL="+server.URL, "OPENAI_API_KEY="+providerKey, "SINARIS_OPENAI_MODEL=scripted"), c
}

const providerKey = "the-key-of-the-provider"

func (c *scriptedModel) next(name string, messages []llm.Message) string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.heard[name] = append(c.heard[name], messages[0].Content+"\n"+messages[len(messages)-1].Content)
	line := agreeing
	if lines := c.lines[name]; len(lines) > 0 {
		line, c.lines[name] = lines[0], lines[1:]
	}
	return line
}

func (c *scriptedModel) say(name string, lines ...string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.lines[name] = append(c.lines[name], lines...)
}

// promptsOf returns the system's text and the last message of each request of a specialist.
func (c *scriptedModel) promptsOf(name string) []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.heard[name]
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) //nolint:errchkjson // It is a string.
	return string(encoded)
}

func calling(calls ...string) string {
	return `{"calls": [` + strings.Join(calls, ",") + `]}`
}

// use is one call of a tool, with the names and values of its input in turn.
func use(tool string, input ...string) string {
	var fields []string
	for i := 0; i < len(input); i += 2 {
		fields = append(fields, quoted(input[i])+":"+quoted(input[i+1]))
	}
	return fmt.Sprintf(`{"tool": %q, "input": {%s}}`, tool, strings.Join(fields, ","))
}

func startScriptedProject(t *testing.T) (project, *scriptedModel) {
	t.Helper()
	p, _ := startGitProject(t, 0)
	var c *scriptedModel
	p.shell, c = p.withScriptedModel()
	return p, c
}

func (s shell) runs(args ...string) pipeline.Run {
	s.tb.Helper()
	return run[pipeline.Result](s, args...).Run
}

func outline(r pipeline.Run) string {
	var steps []string
	for _, step := range r.Steps {
		steps = append(steps, step.Key+":"+string(step.Status))
	}
	return strings.Join(steps, " ")
}

// picture is every file's path, mode and bytes, every folder, and what git has staged.
func (s shell) picture() string {
	s.tb.Helper()
	return s.output(`find . \( -name .git -o -path ./.sinaris/local \) -prune -o -type f -exec cksum {} + -exec ls -l {} + -o -print |
		awk '/^-/ { $2 = $3 = $4 = $6 = $7 = $8 = "" } 1' | sort; git ls-files --stage`)
}

func (s shell) output(script string) string {
	s.tb.Helper()
	cmd := exec.CommandContext(s.tb.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = s.dir, s.env
	output, err := cmd.CombinedOutput()
	require.NoError(s.tb, err, string(output))
	return string(output)
}
