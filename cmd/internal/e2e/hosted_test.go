package e2e_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/handlers/wire"
)

// secondHub starts another on the project's database, with a home of its own.
func (p project) secondHub() hub.Report {
	p.tb.Helper()
	return run[hub.Report](p.with("SINARIS_HOME="+newShell(p.tb).home), "hub", "--detach")
}

func TestKillingOneOfTwoHubsLosesNoAcknowledgedWriteAndNoEvent(t *testing.T) {
	t.Parallel()
	const writers, beforeTheKill = 8, 200
	p := newShell(t).withOutsideDatabase().startProject()
	first, second := p.api(""), p.api("")
	second.Server = p.secondHub().URL
	address := "ws" + strings.TrimPrefix(second.Server, "http") + rootOf(second) + "/ws?after=0"
	socket, response, err := websocket.DefaultDialer.Dial(address, http.Header{"Authorization": {"Bearer " + second.Token}})
	require.NoError(t, err)
	defer response.Body.Close()
	defer socket.Close()

	var acknowledged sync.Map
	var count atomic.Int64
	errs := AtOnce(writers, func(writer int) error {
		for i := 0; ; i++ {
			title := fmt.Sprint(writer, "-", i)
			created, err := callAPI[task.Result](t.Context(), first, postRequest("/tasks", task.CreateRequest{Title: title}))
			if err != nil {
				return err
			}
			if acknowledged.Store(created.Task.ID, title); count.Add(1) == beforeTheKill {
				assert.NoError(t, syscall.Kill(p.hub.PID, syscall.SIGKILL))
			}
		}
	})

	require.Equal(t, map[domain.Code]int{domain.HubUnreachable: writers}, Tally(errs))
	stored := map[domain.TaskID]string{}
	for _, summary := range p.with("SINARIS_SERVER="+second.Server, "SINARIS_TOKEN="+second.Token).allTasks() {
		stored[summary.ID] = summary.Title
	}
	for id, title := range acknowledged.Range {
		assert.Equal(t, title, stored[id.(domain.TaskID)])
	}
	require.NoError(t, socket.SetReadDeadline(time.Now().Add(time.Minute)))
	for seq := int64(1); len(stored) > 0; seq++ {
		var event feed.Event
		require.NoError(t, socket.ReadJSON(&event))
		require.Equal(t, seq, event.Seq)
		if event.Type == "task.created" {
			require.Contains(t, stored, *event.TaskID)
			delete(stored, *event.TaskID)
		}
	}
}

func TestLogsAndTracesNameRoutesAndHoldNoSecret(t *testing.T) {
	t.Parallel()
	exports := make(chan []byte, 100)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		assert.Equal(t, "/v1/traces", r.URL.Path)
		exports <- body
	}))
	defer collector.Close()
	p := newShell(t).withOutsideDatabase().with("SINARIS_LOG_FORMAT=json", "SINARIS_LOG_LEVEL=debug", "SINARIS_OTLP_URL="+collector.URL).startProject()
	p.must("user", "create", "--email", "ada@example.com")
	p.must("task", "create", "--title", "private words")
	secrets := []string{"private words", p.api("").Token, run[access.IssuedToken](p.shell, "token", "create", "--name", "ci").Secret}
	for _, link := range []string{p.hub.LoginURL, run[wire.Invitation](p.shell, "user", "invite", "ada").URL} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		secrets = append(secrets, path.Base(link))
	}

	p.must("hub", "stop")

	log, err := os.ReadFile(p.home + "/hub.log")
	require.NoError(t, err)
	assert.Contains(t, string(log), `"route":"GET /join/{secret}"`)
	var traces []byte
	for len(exports) > 0 {
		traces = append(traces, <-exports...)
	}
	assert.True(t, bytes.Contains(traces, []byte("POST /api/workspaces/{workspaceId}/tasks")) && bytes.Contains(traces, []byte("CounterAdvance")))
	for _, secret := range secrets {
		assert.False(t, bytes.Contains(log, []byte(secret)) || bytes.Contains(traces, []byte(secret)), secret)
	}
}

func TestTheCLISaysWhenItIsTooOldForItsHub(t *testing.T) {
	t.Parallel()
	s := newShell(t).withOutsideDatabase().with("SINARIS_MINIMUM_CLI=99.1")
	s.must("hub", "--detach")

	_, err := try[struct{}](s, "workspace", "list")

	assert.Equal(t, "install 99.1 or newer", Refused(t, domain.Gone, err).Hint)
}

func TestAnOperatorsMistakeIsNamedBeforeAnythingStarts(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for _, setting := range []string{"rate_limit=many", "trusted_proxies=10.0.0.1, proxy", "log_format=xml",
		"oidc_issuer=https://id.example.com", "otlp_url=collector"} {
		key, value, _ := strings.Cut(setting, "=")
		_, err := try[struct{}](s.with("SINARIS_"+strings.ToUpper(key)+"="+value), "hub", "--detach")
		assert.Contains(t, Refused(t, domain.Usage, err).Message, key)
	}
	assert.NoDirExists(t, s.home+"/postgres")
}
