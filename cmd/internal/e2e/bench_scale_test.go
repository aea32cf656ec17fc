package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/wire"
)

// withHistory returns a Hub that has a backlog in the shape of a real one, and ten events for each task.
func withHistory(b *testing.B, tasks int) project {
	b.Helper()
	p := newShell(b).startProject()
	request := postRequest("/imports", importing.ImportRequest{Format: "generated", Records: domaintest.Backlog(tasks)})
	request.Timeout = time.Hour
	_, err := callAPI[struct{}](b.Context(), p.api(""), request)
	require.NoError(b, err)
	get(b, p.api(""), "/events?limit=1")
	p.execute("postgres", fmt.Sprintf(`insert into events (workspace_id, seq, type, task_id, actor, summary, data, at)
		select '%s', (select max(seq) from events) + n, 'task.updated', 1 + n %% %d, '{"kind": "person", "name": "filler"}', 'edited', '{}', now()
		from generate_series(1, %d) n`, p.workspace, tasks, 10*tasks))
	p.execute("postgres", "vacuum analyze")
	p.execute("postgres", "checkpoint")
	return p
}

// browser returns what gets one of the workspace's pages.
func (p project) browser(b *testing.B) func(page string) {
	b.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(b, err)
	visit := func(address string) {
		request, _ := http.NewRequestWithContext(b.Context(), http.MethodGet, address, nil)
		response, err := (&http.Client{Jar: jar}).Do(request)
		require.NoError(b, err)
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		require.NoError(b, err)
		require.Equal(b, http.StatusOK, response.StatusCode, address)
	}
	visit(p.hub.LoginURL)
	return func(page string) { visit(p.hub.URL + "/workspaces/" + p.workspace + page) }
}

// BenchmarkScale times requests at 100,000 tasks and a million events, in turn with the same at 1,000 tasks.
// Each round has a write in it, so no Board is served from the cache.
func BenchmarkScale(b *testing.B) {
	const rounds = 200
	hubs := []project{withHistory(b, 1_000), withHistory(b, 100_000)}
	samples := []map[string][]time.Duration{{}, {}}
	var requests []map[string]func()
	for _, p := range hubs {
		p.must("agent", "register", "--alias", "bench")
		agent, visit := p.api("bench"), p.browser(b)
		requests = append(requests, map[string]func(){
			"claim": func() {
				_, err := callAPI[struct{}](b.Context(), agent, postRequest("/tasks/claim", nil))
				require.NoError(b, err)
			},
			"ready": func() { get(b, agent, "/tasks?ready=true") }, "why": func() { get(b, agent, "/why/"+domaintest.EndOfChain) },
			"board": func() { visit("/board") }, "activity": func() { visit("/activity") }, "inbox": func() { visit("/inbox") },
		})
	}
	names := strings.Fields("claim ready board activity inbox why")
	for range rounds {
		for i, p := range hubs {
			for _, name := range names {
				get(b, p.api(""), "/events?limit=1") // So that none pays for the one before.
				start := time.Now()
				requests[i][name]()
				samples[i][name] = append(samples[i][name], time.Since(start))
			}
			_, err := callAPI[struct{}](b.Context(), p.api("bench"), postRequest("/tasks/current/release", nil))
			require.NoError(b, err)
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, name := range names {
		small, large := medianMS(samples[0][name]), medianMS(samples[1][name])
		b.ReportMetric(small, name+"-1k-ms")
		b.ReportMetric(large, name+"-100k-ms")
		b.ReportMetric(large/small, name+"-x")
	}
}

// workRate has each of some sessions claim and complete for a time, and returns how many of those calls were made a second.
func (p project) workRate(isKeyed bool) float64 {
	p.tb.Helper()
	c, transport := p.api(""), &http.Transport{MaxIdleConnsPerHost: busyClients}
	defer transport.CloseIdleConnections()
	report, err := json.Marshal(lifecycle.FinishRequest{Message: domaintest.Report})
	require.NoError(p.tb, err)
	var calls atomic.Int64
	start := time.Now()
	for _, err := range domaintest.AtOnce(busyClients, func(i int) (err error) {
		post := func(path string, body []byte) (answer []byte, err error) {
			calls.Add(1)
			return postAs(p.tb.Context(), transport, c, fmt.Sprint("agent-", i), path, body, isKeyed)
		}
		for time.Since(start) < busySeconds*time.Second && err == nil {
			var answer []byte
			if answer, err = post("/tasks/claim", []byte("{}")); err == nil {
				_, rest, _ := bytes.Cut(answer, []byte(`"id":"`))
				id, _, _ := bytes.Cut(rest, []byte(`"`))
				_, err = post("/tasks/"+string(id)+"/complete", report)
			}
		}
		return err
	}) {
		require.NoError(p.tb, err)
	}
	return float64(calls.Load()) / time.Since(start).Seconds()
}

// postAs is leaner than the client, which would take the Hub's share of the machine.
func postAs(ctx context.Context, transport *http.Transport, c client.Client, session, path string, body []byte, isKeyed bool) ([]byte, error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, c.Server+rootOf(c)+path, bytes.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer " + c.Token}, wire.SessionHeader: {session}}
	if isKeyed {
		request.Header.Set(wire.IdempotencyHeader, domain.NewID().String())
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("refused: %s", answer)
	}
	return answer, err
}

// BenchmarkThroughput counts claims and completions a second through HTTP among 100,000 open tasks, in turn with pgbench on the same Postgres.
func BenchmarkThroughput(b *testing.B) {
	const rounds = 3
	p := newShell(b).startProject()
	p.must("import", "beads", writeBacklog(b, 100_000, false))
	p.execute("postgres", "vacuum analyze")
	p.execute("postgres", "checkpoint")
	for i := range busyClients {
		p.must("agent", "register", "--alias", fmt.Sprint("agent-", i))
	}
	var floors, plain, keyed []float64
	for range rounds {
		floors, plain, keyed = append(floors, p.floorRate()), append(plain, p.workRate(false)), append(keyed, p.workRate(true))
	}
	floor := median(floors)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(floor, "floor/s")
	b.ReportMetric(median(plain), "calls/s")
	b.ReportMetric(median(plain)/floor, "x-floor")
	b.ReportMetric(median(keyed), "keyed/s")
	b.ReportMetric(median(keyed)/floor, "keyed-x-floor")
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
