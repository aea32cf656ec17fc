package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// BenchmarkWake times from sending an answer, so from before its commit, to the first act of the host that a local Hub's
// runner starts for it. The baseline is starting that host directly.
func BenchmarkWake(b *testing.B) {
	const rounds = 101
	s := startStandIn(b, newShell(b))
	s.must("import", "beads", writeBacklog(b, 10_000, false))
	s.must("workspace", "set", "session_wakes=0", "workspace_wakes=0")
	s.converse("sinaris task claim")
	started, host := filepath.Join(s.home, "started"), filepath.Join(s.home, "host")
	require.NoError(b, syscall.Mkfifo(started, 0o600))
	require.NoError(b, os.WriteFile(host, []byte("#!/bin/sh\necho >"+started+"\necho '{\"session_id\":\""+*s.session("claude").HostSessionID+"\"}'\n"), 0o755))
	s.configure("hosts.claude.program = '" + host + "'")
	untilStarted := func(cause func()) time.Duration {
		start := time.Now()
		cause()
		_, err := os.ReadFile(started)
		require.NoError(b, err)
		return time.Since(start)
	}

	var wakes, direct []time.Duration
	for range rounds {
		asked, err := callAPI[lifecycle.DecisionResult](
			b.Context(), s.api("claude"), postRequest("/tasks/current/decision-request", lifecycle.AskRequest{Question: "Which?"}),
		)
		require.NoError(b, err)
		time.Sleep(200 * time.Millisecond) // No person answers sooner.
		wakes = append(wakes, untilStarted(func() {
			answer := postRequest("/decisions/"+asked.Decision.ID.String()+"/answer", lifecycle.AnswerRequest{Answer: "This."})
			_, err := callAPI[struct{}](b.Context(), s.api(""), answer)
			require.NoError(b, err)
		}))
		s.await("the wake's end", func() bool { return !s.agent("claude").Activation.Running })

		cmd := exec.CommandContext(b.Context(), host)
		direct = append(direct, untilStarted(func() { require.NoError(b, cmd.Start()) }))
		require.NoError(b, cmd.Wait())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMS(wakes), "wake-ms")
	b.ReportMetric(medianMS(wakes[rounds-1:]), "slowest-ms")
	b.ReportMetric(medianMS(direct), "direct-ms")
}

// BenchmarkIdleRunner counts what passes between a Hub and a runner that has nothing to do, while another session works.
// The baseline is one heartbeat of that session.
func BenchmarkIdleRunner(b *testing.B) {
	const watched = 4 * activation.LongestWait
	s := startStandIn(b, newShell(b), "--no-runner")
	target, err := url.Parse(s.hub.URL)
	require.NoError(b, err)
	var requests, bytes atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	proxy.ModifyResponse = func(response *http.Response) error {
		requests.Add(1)
		bytes.Add(response.Request.ContentLength + response.ContentLength)
		return nil
	}
	server := httptest.NewServer(proxy)
	b.Cleanup(server.Close)
	remote := s.with("SINARIS_SERVER="+server.URL, "SINARIS_TOKEN="+s.api("").Token)
	remote.must("init")
	remote.must("agent", "register", "--alias", "busy")
	bytes.Store(0)
	remote.must("agent", "heartbeat", "--session", "busy")
	heartbeat := bytes.Load()
	remote.startRunner()
	time.Sleep(2 * time.Second)

	requests.Store(0)
	bytes.Store(0)
	for end := time.Now().Add(watched); time.Now().Before(end); time.Sleep(time.Second) {
		s.must("task", "create", "--title", "Another", "--session", "busy")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(requests.Load())/watched.Minutes(), "requests/min")
	b.ReportMetric(float64(bytes.Load())/float64(requests.Load()), "bytes/request")
	b.ReportMetric(float64(heartbeat), "heartbeat-bytes")
}
