package llm_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/domain"
)

func noWait(time.Duration) time.Duration { return 0 }

func refuses(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func inTurn(answers ...http.HandlerFunc) http.HandlerFunc {
	left := make(chan http.HandlerFunc, len(answers))
	for _, answer := range answers {
		left <- answer
	}
	return func(w http.ResponseWriter, r *http.Request) { (<-left)(w, r) }
}

func TestTheRouterWaitsAsItIsAskedAndThenFallsToTheNext(t *testing.T) {
	t.Parallel()
	all := formats()
	var waits []time.Duration
	record := func(wait time.Duration) time.Duration {
		waits = append(waits, wait)
		return 0
	}
	router := llm.Router{AdjustWait: record, Route: []llm.Provider{
		all["groq"].serve(t, "groq", inTurn(refuses(429, "", "Retry-After", "7"), refuses(429, "", "Retry-After-Ms", "2500"), refuses(500, ""))),
		all["gemini"].serve(t, "gemini", refuses(429, "", "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))),
		all["openai"].serve(t, "openai", refuses(500, "", "X-Should-Retry", "false")),
		all["anthropic"].serve(t, "anthropic", inTurn(refuses(529, ""), refuses(529, ""), streams(all["anthropic"].stream...))),
	}}

	reply, err := router.Complete(t.Context(), greeting())

	require.NoError(t, err)
	assert.Equal(t, "anthropic", reply.Provider)
	require.Len(t, waits, 4)
	assert.Equal(t, []time.Duration{7 * time.Second, 2500 * time.Millisecond}, waits[:2])
	assert.Less(t, waits[2], waits[3])

	router.Route = router.Route[1:3]
	_, err = router.Complete(t.Context(), greeting())
	assert.Regexp(t, `gemini \(m\): it asks for a wait of .* 429 Too Many Requests\nopenai \(m\): 500`, err.Error())
}

func TestARouteGoesByWhatIsSetUpAndByTheGoal(t *testing.T) {
	t.Parallel()
	tags := `{"models":[{"name":"nomic-embed-text"},{"name":"big:cloud"},{"name":"small:3b"}]}`
	running, stopped := httptest.NewServer(streams(tags)), httptest.NewServer(nil)
	defer running.Close()
	stopped.Close()
	const ownTable = `profiles = [{provider = "openai", model = "x", speed = 9}, {provider = "groq", speed = 2}]`

	for _, c := range []struct {
		ollama, file string
		preference   llm.Preference
		want         string
	}{
		{stopped.URL, "", llm.Preference{}, "groq openai anthropic"},
		{stopped.URL, "[providers.ollama]", llm.Preference{}, "ollama groq openai anthropic"},
		{running.URL, "", llm.Preference{}, "ollama/small:3b groq openai anthropic"},
		{running.URL, `order = ["Anthropic", "cohere", "groq"]`, llm.Preference{}, "anthropic groq"},
		{running.URL, "", llm.Preference{Goal: llm.Quality}, "anthropic/opus openai groq ollama"},
		{running.URL, "", llm.Preference{Goal: llm.Cost}, "ollama groq openai anthropic/haiku"},
		{running.URL, ownTable, llm.Preference{Goal: llm.Speed}, "openai/x groq ollama anthropic"},
		{running.URL, "", llm.Preference{Provider: "openai", Model: "y"}, "openai/y"},
		{running.URL, "", llm.Preference{Goal: llm.Privacy}, "ollama"},
		{running.URL, "", llm.Preference{Goal: llm.Privacy, Provider: "openai"}, ""},
		{running.URL, "providers.ollama.model = 'big:cloud'", llm.Preference{Goal: llm.Privacy}, ""},
		{stopped.URL, "", llm.Preference{Goal: llm.Privacy}, ""},
		{stopped.URL, "providers.openai.local = true", llm.Preference{Goal: llm.Privacy}, ""},
		{stopped.URL, "[providers.openai]\nlocal = true\nbase_url = '" + stopped.URL + "'", llm.Preference{Goal: llm.Privacy}, "openai"},
	} {
		variables := map[string]string{
			"OLLAMA_HOST": strings.TrimPrefix(c.ollama, "http://"), "GROQ_API_KEY": key, "ANTHROPIC_API_KEY": key,
			"OPENAI_BASE_URL": stopped.URL, "AZURE_OPENAI_API_KEY": key, "MISTRAL_BASE_URL": stopped.URL,
		}

		route, err := settings(t, c.file, variables).Route(t.Context(), c.preference)

		require.Len(t, route, len(strings.Fields(c.want)), "%+v", c)
		assert.Equal(t, c.want == "", domain.CodeOf(err) == domain.NotReady)
		for i, want := range strings.Fields(c.want) {
			name, model, _ := strings.Cut(want, "/")
			assert.Equal(t, name, route[i].Name, "%+v", c)
			assert.Contains(t, route[i].Model, model)
		}
	}
}

func TestAMistakeInTheSettingsIsNamed(t *testing.T) {
	t.Parallel()
	home := config.Home{Config: t.TempDir()}
	for file, said := range map[string]string{
		"\ufefforder = ['opnai']\r\n":   `"opnai"`,
		"[providers.openai]\nkey = 'x'": "providers.toml:2 cannot be used: there is no setting providers.openai.key", "order = [": "providers.toml:1",
	} {
		require.NoError(t, os.WriteFile(llm.SettingsPath(home), []byte(file), 0o600))
		_, err := llm.Load(home, func(string) string { return "" })
		require.ErrorContains(t, err, said)
	}
}
