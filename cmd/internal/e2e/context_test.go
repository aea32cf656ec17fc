package e2e_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/explain"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/domain/packet"
)

const smallRepository = `mkdir src
printf 'package src\n\n// CountWords splits on spaces.\nfunc CountWords() {}\n\nvar password = "hunter2hunter2"\n' > src/count.go
printf 'package src\n\nfunc TestIt() {}\n' > src/count_test.go
printf 'package other\n\nfunc Feline() { unrelatedBody() }\n' > pet.go
echo 'WORDS_KEY=count-words-secret' > .env`

type searchItem struct {
	Kind, Path, ID, Workspace string
	Line                      int
	Stale                     bool
}

func (s shell) found(args ...string) []string {
	s.tb.Helper()
	return domain.Map(run[domain.List[searchItem]](s, append([]string{"search"}, args...)...).Items, func(item searchItem) string {
		return item.Kind + " " + item.Path + item.ID
	})
}

// provider speaks OpenAI's format, and keeps all that it is sent.
type provider struct {
	*httptest.Server
	mutex    sync.Mutex
	embedded []string
	prompts  [][]llm.Message
}

func newProvider(t *testing.T, answer string) *provider {
	t.Helper()
	p := &provider{}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Input    []string
			Messages []llm.Message
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if r.URL.Path == "/embeddings" {
			p.embedded = append(p.embedded, request.Input...)
			vectors := domain.Map(request.Input, func(text string) string {
				return fmt.Sprintf(`{"embedding": [%d.5]}`, 2*(strings.Count(text, "Feline")+strings.Count(text, "kitten"))-1)
			})
			fmt.Fprintf(w, `{"data": [%s]}`, strings.Join(vectors, ","))
			return
		}
		p.prompts = append(p.prompts, request.Messages)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"choices\": [{\"delta\": {\"content\": %q}, \"finish_reason\": \"stop\"}]}\n\ndata: [DONE]\n\n", answer)
	}))
	t.Cleanup(p.Close)
	return p
}

// take returns what it has been sent since it was last asked.
func (p *provider) take() (embedded []string, prompts [][]llm.Message) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	embedded, prompts, p.embedded, p.prompts = p.embedded, p.prompts, nil, nil
	return embedded, prompts
}

func TestSearchNeedsNoHubAndNoSetUp(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	require.NoError(t, s.sh("git init -q\n"+smallRepository))
	s.dir = filepath.Join(s.dir, "src")

	require.NoError(t, errors.Join(domaintest.AtOnce(4, func(int) error {
		_, err := try[struct{}](s, "search", "words")
		return err
	})...))
	assert.Equal(t, []string{"file src/count.go", "test src/count_test.go"}, s.found("splitting", "words"))
	assert.Equal(t, 4, run[domain.List[searchItem]](s, "search", "CountWords", "--limit", "1").Items[0].Line)

	for _, damage := range []string{`echo broken > "$db"`, `dd if=/dev/zero of="$db" bs=4096 seek=2 count=20 conv=notrunc`} {
		require.NoError(t, s.sh(`for db in "$HOME"/cache/index/*/*.db; do `+damage+`; done`))
		assert.Len(t, s.found("words"), 2, damage)
	}
	assert.Equal(t, 3, run[struct{ Files int }](s, "learn", "--rebuild").Files)
}

func TestWhatOneTaskLearnsReachesTheNext(t *testing.T) {
	p, agents := startGitProject(t, 1)
	agent := agents[0]
	p.must("task", "create", "--title", "Write the counter")
	p.must("task", "create", "--title", "Count hyphenated words")
	agent.must("task", "claim")
	require.NoError(t, p.sh(smallRepository))
	agent.must("task", "decision-request", "--question", "What parts words?")
	p.must("task", "decision-resume", "T-1", "--answer", "Spaces")
	inSrc := agent
	inSrc.dir = filepath.Join(p.dir, "src")
	added := run[memory.Result](inSrc, "memory", "add", "Words are counted in one pass; password=hunter2hunter2", "--file", "count.go").Memory
	assert.Equal(t, "T-1 src/count.go", added.Source+" "+added.Files[0].Path)
	assert.NotContains(t, added.Body, "hunter2")
	agent.must("task", "complete", "--message", domaintest.Report)

	assert.Equal(t, []string{"file src/count.go", "test src/count_test.go", "decision D-1", "memory MEM-1"}, p.found("words"))
	assert.ElementsMatch(t, []string{"task T-2", "decision D-1", "memory MEM-1"}, p.found("--everywhere", "words"))
	assert.Equal(
		t,
		[]string{"T-1", "D-1", "MEM-1"},
		domain.Map(run[knowledge.Origin](inSrc, "why", "count.go").Items, func(c knowledge.Cause) string { return c.ID }),
	)
	_, err := try[struct{}](p.shell, "why", "src/none.go")
	domaintest.Refused(t, domain.NotFound, err)

	context := run[packet.Result](agent, "task", "context", "T-2", "--budget", "2000").Context
	assert.Equal(t, "src/count.go", context.Files[0].Path)
	assert.False(t, context.Memories[0].Stale)
	require.NoError(t, p.sh("echo '// More.' >> src/count.go"))
	assert.True(t, run[packet.Result](agent, "task", "context", "T-2").Context.Memories[0].Stale)
	assert.True(t, run[domain.List[memory.Memory]](agent, "memory", "query", "counting").Items[0].Stale)

	p.must("hub", "stop")
	assert.Equal(t, []string{"file src/count.go", "test src/count_test.go"}, p.found("words"))
}

func TestNothingIsEmbeddedWithoutAPersonsConsentToThatAddress(t *testing.T) {
	p, agents := startGitProject(t, 1)
	require.NoError(t, p.sh(smallRepository))
	model, elsewhere := newProvider(t, ""), newProvider(t, "")
	keyed := []string{"OPENAI_API_KEY=test-key-12345", "OPENAI_BASE_URL=" + model.URL}
	s := p.with(keyed...)

	s.must("learn")
	s.must("memory", "add", "Pets are kept apart")
	assert.Empty(t, s.found("kitten"))
	_, err := try[struct{}](agents[0].with(keyed...), "learn", "--embeddings", "openai")
	domaintest.Refused(t, domain.Forbidden, err)
	promised := run[struct{ Embeddings struct{ Texts []string } }](s, "learn", "--embeddings", "openai", "--dry-run").Embeddings.Texts
	assert.Empty(t, s.found("kitten"))
	sent, _ := model.take()
	require.Empty(t, sent)

	s.must("learn", "--embeddings", "openai")
	sent, _ = model.take()
	assert.Equal(t, promised, sent)
	assert.Subset(t, sent, []string{"pet.go\nFeline", "Pets are kept apart"})
	assert.NotRegexp(t, "unrelatedBody|hunter2|secret", sent)
	assert.Equal(t, []string{"file pet.go"}, s.found("kitten"))
	sent, _ = model.take()
	assert.Equal(t, []string{"kitten"}, sent)

	assert.Empty(t, s.with("OPENAI_BASE_URL="+elsewhere.URL).found("kitten"))
	s.must("explain", "words", "--dry-run")
	s.must("learn", "--embeddings", "off")
	assert.Empty(t, s.found("kitten"))
	for _, server := range []*provider{model, elsewhere} {
		sent, _ = server.take()
		assert.Empty(t, sent)
	}
}

func TestExplainSendsExactlyWhatItsDryRunShows(t *testing.T) {
	p, _ := startGitProject(t, 0)
	require.NoError(t, p.sh(smallRepository))
	p.must("memory", "add", "Words are counted in one pass")
	_, err := try[struct{}](p.shell, "explain", "counting words")
	domaintest.Refused(t, domain.NotReady, err)
	model := newProvider(t, "It splits (src/count.go:3-4), as does src/gone.go:9.")
	s := p.with("OPENAI_API_KEY=test-key-12345", "OPENAI_BASE_URL="+model.URL)

	promised := run[struct{ Request llm.Request }](s, "explain", "counting words", "--dry-run").Request
	_, err = try[struct{}](s, "explain", "counting words", "--optimize", "privacy")
	domaintest.Refused(t, domain.NotReady, err)
	_, err = try[struct{}](s, "explain", "zebras")
	domaintest.Refused(t, domain.NotFound, err)
	answer := run[struct{ Citations []explain.Citation }](s, "explain", "counting words")

	_, prompts := model.take()
	assert.Equal(t, [][]llm.Message{{{Role: "system", Content: promised.System}, promised.Messages[0]}}, prompts)
	assert.Regexp(t, "(?s)in one pass.*4 func CountWords", promised.Messages[0].Content)
	assert.NotRegexp(t, "hunter2|secret|Feline", promised.Messages[0].Content)
	assert.Equal(t, []bool{true, false}, domain.Map(answer.Citations, func(c explain.Citation) bool { return c.Sent }))
}
