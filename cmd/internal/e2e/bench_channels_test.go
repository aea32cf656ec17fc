package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/handlers/ops"
)

const (
	busyClients = 32
	busySeconds = 5
)

// ownDatabase returns the connection string of the Hub's private Postgres.
func (p project) ownDatabase(name string) string {
	p.tb.Helper()
	socket, err := os.Readlink(filepath.Join(p.home, "postgres", "socket"))
	require.NoError(p.tb, err)
	return "user=sinaris dbname=" + name + " host=" + socket
}

func (p project) execute(database, statements string) {
	p.tb.Helper()
	conn, err := pgx.Connect(p.tb.Context(), p.ownDatabase(database))
	require.NoError(p.tb, err)
	defer conn.Close(p.tb.Context())
	_, err = conn.Exec(p.tb.Context(), statements)
	require.NoError(p.tb, err)
}

// floorRate runs pgbench on the bare claim of testdata/floor, in a new database beside the Hub's.
func (p project) floorRate() float64 {
	p.tb.Helper()
	schema, err := os.ReadFile("testdata/floor/schema.sql")
	require.NoError(p.tb, err)
	p.execute("postgres", "create database floor")
	p.execute("floor", string(schema))
	output, err := exec.CommandContext(p.tb.Context(), "pgbench", "-n", "-M", "prepared", "-c", fmt.Sprint(busyClients), "-j", "2",
		"-T", fmt.Sprint(busySeconds), "-f", "testdata/floor/claim.sql", p.ownDatabase("floor")).CombinedOutput()
	require.NoError(p.tb, err, "%s", output)
	p.execute("postgres", "drop database floor with (force)")
	rate, err := strconv.ParseFloat(string(regexp.MustCompile(`tps = ([\d.]+)`).FindSubmatch(output)[1]), 64)
	require.NoError(p.tb, err)
	return rate
}

// appendRate has each client write in a channel of its own, as a session of its own, under ids of its own.
// An idempotency key as well, which the CLI sends, makes each append a transaction with a receipt.
func (p project) appendRate(isKeyed bool) float64 {
	p.tb.Helper()
	c, transport := p.api(""), &http.Transport{MaxIdleConnsPerHost: busyClients}
	defer transport.CloseIdleConnections()
	var appended atomic.Int64
	start := time.Now()
	for _, err := range domaintest.AtOnce(busyClients, func(i int) error {
		for time.Since(start) < busySeconds*time.Second {
			body := fmt.Sprintf(`{"id":"%s","body":"The cache is stale after a rename, so step %d reads it again."}`, domain.NewID(), appended.Add(1))
			path := fmt.Sprint("/channels/bench:", i, "/entries")
			if _, err := postAs(p.tb.Context(), transport, c, fmt.Sprint("agent-", i), path, []byte(body), isKeyed); err != nil {
				return err
			}
		}
		return nil
	}) {
		require.NoError(p.tb, err)
	}
	return float64(appended.Load()) / time.Since(start).Seconds()
}

// BenchmarkAppend counts durable appends a second through HTTP, in turn with pgbench on the same Postgres.
func BenchmarkAppend(b *testing.B) {
	const rounds = 3
	p := newShell(b).startProject()
	for i := range busyClients {
		p.must("agent", "register", "--alias", fmt.Sprint("agent-", i))
	}
	var floors, appends, keyed []float64
	for range rounds {
		floors, appends, keyed = append(floors, p.floorRate()), append(appends, p.appendRate(false)), append(keyed, p.appendRate(true))
	}
	slices.Sort(floors)
	slices.Sort(appends)
	slices.Sort(keyed)
	b.ReportMetric(keyed[rounds/2], "keyed/s")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(appends[rounds/2], "appends/s")
	b.ReportMetric(floors[rounds/2], "floor/s")
	b.ReportMetric(appends[rounds/2]/floors[rounds/2], "x-floor")
}

// withEntries returns a Hub whose one channel has so many entries, all unread by the session "reader".
func withEntries(b *testing.B, count int) client.Client {
	b.Helper()
	p := newShell(b).startProject()
	p.must("agent", "register", "--alias", "reader")
	p.must("entry", "append", "bench:big", "--body", "For @reader")
	p.execute("postgres", fmt.Sprintf(`
		insert into entries
		select workspace_id, gen_random_uuid(), channel_id, n, author_id, type, true, null, null, 'Some words', null, '{}', '{}', '{}', false, now(), now()
		from entries, generate_series(3, %d) n where seq = 2;
		update channels set last_seq = %[1]d, messages = %[1]d - 1;
		update subscriptions set seen = %[1]d - 1 where seen = 1;
		analyze`, count))
	require.EqualValues(b, count-1, run[domain.List[channel.Place]](p.shell, "unread", "--session", "reader").Items[0].Count)
	return p.api("reader")
}

// BenchmarkReadAmongMany times requests in turn to a Hub with a thousand entries and to one with a million.
func BenchmarkReadAmongMany(b *testing.B) {
	const rounds = 300
	sizes := []int{1_000, 1_000_000}
	hubs := []client.Client{withEntries(b, sizes[0]), withEntries(b, sizes[1])}
	b.ReportMetric(0, "ns/op")
	for name, request := range map[string]func(size int) ops.Request{
		"unread": func(int) ops.Request { return getRequest("/unread", nil) },
		"page": func(size int) ops.Request {
			return getRequest("/channels/bench:big/entries", channel.Filter{After: int64(size / 2)})
		},
	} {
		times := make([][]time.Duration, len(sizes))
		for i := range rounds * len(sizes) {
			which, start := i%len(sizes), time.Now()
			_, err := callAPI[struct{}](b.Context(), hubs[which], request(sizes[which]))
			times[which] = append(times[which], time.Since(start))
			require.NoError(b, err)
		}
		b.ReportMetric(medianMS(times[0]), name+"-1k-ms")
		b.ReportMetric(medianMS(times[1]), name+"-1m-ms")
	}
}
