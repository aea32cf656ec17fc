package e2e_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/domain/task"
)

// memoryMB reads a process's VmRSS, or its peak VmHWM, which only Linux tells.
func memoryMB(tb testing.TB, pid int, field string) float64 {
	tb.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(tb, err)
	kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(tb, err)
	return kilobytes / 1024
}

func dialFeed(c client.Client, after int64) (*websocket.Conn, error) {
	address := fmt.Sprint("ws", strings.TrimPrefix(c.Server, "http"), rootOf(c), "/ws?after=", after)
	socket, response, err := websocket.DefaultDialer.Dial(address, http.Header{"Authorization": {"Bearer " + c.Token}})
	if response != nil {
		_ = response.Body.Close()
	}
	return socket, err
}

// BenchmarkSockets times each of 50 writes a second, from before its request until each socket has its event. The baseline is one socket.
// Twenty seconds take in a round of the Hub's pings, at each of which it checks the socket's token.
func BenchmarkSockets(b *testing.B) {
	const rate, writes = 50, 1000
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			p := newShell(b).startProject()
			time.Sleep(3 * time.Second)
			b.ReportMetric(memoryMB(b, p.hub.PID, "VmRSS"), "idle-MB")
			c, begun := p.api(""), time.Now()
			sent, delays := make([]atomic.Int64, writes), make([][]time.Duration, count)
			var running sync.WaitGroup
			for i := range count {
				socket, err := dialFeed(c, 0)
				require.NoError(b, err)
				running.Go(func() {
					defer socket.Close()
					for len(delays[i]) < writes {
						_, event, err := socket.ReadMessage()
						if _, title, isWrite := bytes.Cut(event, []byte(`"task_title":"write `)); isWrite {
							write, _ := strconv.Atoi(string(title[:4]))
							delays[i] = append(delays[i], time.Since(begun)-time.Duration(sent[write].Load()))
						} else if !assert.NoError(b, err) {
							return
						}
					}
				})
			}
			ticker := time.NewTicker(time.Second / rate)
			defer ticker.Stop()
			for write := range writes {
				<-ticker.C
				sent[write].Store(int64(time.Since(begun)))
				running.Go(func() {
					_, err := callAPI[struct{}](b.Context(), c, postRequest("/tasks", task.CreateRequest{Title: fmt.Sprintf("write %04d", write)}))
					assert.NoError(b, err)
				})
			}
			running.Wait()

			all := slices.Concat(delays...)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMS(all), "p50-ms")
			b.ReportMetric(float64(all[len(all)*99/100])/float64(time.Millisecond), "p99-ms")
			b.ReportMetric(memoryMB(b, p.hub.PID, "VmHWM"), "peak-MB")
		})
	}
}
