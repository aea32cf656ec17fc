package pipeline_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/wire"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// newProject has a task, and a provider that refuses every call.
func newProject(t *testing.T) (p *worktest.Project, env pipeline.Env, request pipeline.StartRequest) {
	t.Helper()
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error": {"message": "no such key"}}`, http.StatusUnauthorized)
	}))
	t.Cleanup(provider.Close)
	t.Setenv("SINARIS_PROVIDERS", "openai")
	t.Setenv("OPENAI_BASE_URL", provider.URL)
	t.Setenv("OPENAI_API_KEY", "the-key-of-the-provider")
	t.Setenv("SINARIS_OPENAI_MODEL", "scripted")

	p = worktest.New(t)
	env = pipeline.Env{
		Env:         p.Owner,
		Library:     pipeline.NewLibrary(),
		LoadServers: func() (mcpclient.Servers, error) { return mcpclient.LoadServers(p.Owner.Home) },
		OnStart:     func(record.Run) {},
		OnSteps:     func([]record.Step) {},
	}
	return p, env, pipeline.StartRequest{Pipeline: "standard", Task: p.TypeTask()}
}

// refuseWrites puts a proxy before a project's Hub, which refuses each POST whose path ends in a suffix.
func refuseWrites(t *testing.T, p *worktest.Project, suffix string) {
	t.Helper()
	hub, err := url.Parse(p.URL)
	require.NoError(t, err)
	forward := httputil.NewSingleHostReverseProxy(hub)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, suffix) {
			(&wire.Failure{Refusal: domain.Errorf(domain.RateLimited, "too many requests").Next("wait")}).Write(w)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	p.URL = proxy.URL
}

func requireGivenBack(t *testing.T, p *worktest.Project, id string, attempts int) {
	t.Helper()
	detail := p.Show(id)
	require.Len(t, detail.Attempts, attempts)
	assert.Equal(t, task.Open, detail.Task.Status)
}

func TestAStartThatTheHubRefusesGivesItsTaskBack(t *testing.T) {
	p, env, request := newProject(t)
	refuseWrites(t, p, "/pipeline-runs")

	_, err := pipeline.Start(t.Context(), env, request, pipeline.Options{})

	domaintest.Refused(t, domain.RateLimited, err)
	requireGivenBack(t, p, request.Task, 1)
}

func TestAStartThatGetsNoFolderGivesItsTaskBackAndEndsItsRun(t *testing.T) {
	p, env, request := newProject(t)
	p.Sh(env.Home.Data, "touch runs")

	_, err := pipeline.Start(t.Context(), env, request, pipeline.Options{})

	var failure work.Failed[record.Result]
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, record.Failed, failure.Result.Run.Status)
	assert.NotContains(t, failure.Refusal.Hint, "resume", "nothing was kept to resume from")
	requireGivenBack(t, p, request.Task, 1)
}

func TestAStartWhoseTaskHasABrokenWorktreeGivesItBack(t *testing.T) {
	p, env, request := newProject(t)
	builder := p.Session("builder")
	claimed, err := work.ClaimWithWorktree(t.Context(), builder, lifecycle.ClaimRequest{})
	require.NoError(t, err)
	_, err = work.Release(t.Context(), builder, request.Task, lifecycle.ReleaseRequest{})
	require.NoError(t, err)
	p.Sh(p.Root(), "rm -r "+claimed.Worktree.Path+"; touch "+claimed.Worktree.Path)

	_, err = pipeline.Start(t.Context(), env, request, pipeline.Options{})

	require.ErrorContains(t, err, "got no worktree")
	requireGivenBack(t, p, request.Task, 2)
}

func TestAResumptionThatTheHubRefusesGivesItsTaskBack(t *testing.T) {
	p, env, request := newProject(t)
	_, err := pipeline.Start(t.Context(), env, request, pipeline.Options{})
	require.ErrorContains(t, err, "RUN-1 stopped")
	requireGivenBack(t, p, request.Task, 1)
	refuseWrites(t, p, "/resume")

	_, err = pipeline.Resume(t.Context(), env, "RUN-1", pipeline.Options{})

	domaintest.Refused(t, domain.RateLimited, err)
	requireGivenBack(t, p, request.Task, 2)
}

func TestARunWhoseCallerGivesUpGivesItsTaskBack(t *testing.T) {
	p, env, request := newProject(t)
	ctx, stop := context.WithCancel(t.Context())
	env.OnStart = func(record.Run) { stop() }

	_, err := pipeline.Start(ctx, env, request, pipeline.Options{})

	require.ErrorContains(t, err, "RUN-1 stopped")
	requireGivenBack(t, p, request.Task, 1)
}
