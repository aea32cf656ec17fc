//go:build faults

package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain/dispatch"
)

// fault returns once it is over.
type fault struct {
	name   string
	inject func(*rig)
}

func faults() []fault {
	return []fault{
		{"a Hub is killed", (*rig).killHub},
		{"Postgres is killed", (*rig).killPostgres},
		{"the runner is killed", (*rig).killRunner},
		{"replies are dropped", func(r *rig) { r.addToxic(`"type": "limit_data", "attributes": {"bytes": 0}`) }},
		{"replies are cut short", func(r *rig) { r.addToxic(`"type": "limit_data", "attributes": {"bytes": 700}`) }},
		{"replies are late", func(r *rig) { r.addToxic(`"type": "latency", "attributes": {"latency": 700, "jitter": 600}`) }},
		{"the listeners are cut", func(r *rig) { dbtest.CutListeners(r.t, r.observer) }},
		{"a pool is full", (*rig).fillPool},
		{"a socket stalls", (*rig).stallSocket},
	}
}

func (r *rig) pause(most time.Duration) {
	time.Sleep(most/2 + time.Duration(r.random.Int64N(int64(most/2))))
}

func (r *rig) killHub() {
	h := r.hubs[r.random.IntN(len(r.hubs))]
	kill(h.cmd)
	r.pause(time.Second / 2)
	r.start(h)
}

// killPostgres kills the server and all its children, which it stops first so that they make no more.
func (r *rig) killPostgres() {
	server := r.postgres.postgresPID()
	require.NoError(r.t, syscall.Kill(server, syscall.SIGSTOP))
	children, err := exec.CommandContext(r.t.Context(), "pgrep", "-P", strconv.Itoa(server)).Output()
	for child := range strings.FieldsSeq(string(children)) {
		pid, _ := strconv.Atoi(child)
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended.
	}
	require.NoError(r.t, syscall.Kill(server, syscall.SIGKILL))
	require.NoError(r.t, err)
	r.await("Postgres", func() bool { return r.observer.Ping(r.t.Context()) == nil })
}

// killRunner kills it while its host has a message, which must then be delivered all the same.
func (r *rig) killRunner() {
	before := len(r.runs())
	r.does("touch $HOME/asleep; sleep 600")
	r.must("agent", "message", "claude", "--body", fmt.Sprint("message ", before))
	r.await("a wake", func() bool { return len(r.runs()) > before && exists(r.home+"/asleep") })
	require.NoError(r.t, os.Remove(r.home+"/asleep"))
	kill(r.runner)
	r.does("sinaris task create --title woken")
	r.runner = r.startRunner()
	r.await("the delivery", func() bool { return r.agent("claude").Dispatches[0].State == dispatch.Delivered })
	require.Len(r.t, r.runs(), before+2)
}

func (r *rig) addToxic(toxic string) {
	for _, h := range r.hubs {
		_, err := h.proxy.Toxics.AddToxicJson(strings.NewReader(`{"stream": "downstream", "toxicity": 0.6, ` + toxic + `}`))
		require.NoError(r.t, err)
	}
	r.pause(2 * time.Second)
	for _, h := range r.hubs {
		h.proxy.Toxics.ResetToxics(r.t.Context())
	}
}

// fillPool has every connection of one Hub wait for a lock, with more requests waiting for a connection.
func (r *rig) fillPool() {
	const poolSize = 16
	hold, err := r.observer.Begin(r.t.Context())
	require.NoError(r.t, err)
	_, err = hold.Exec(r.t.Context(), "lock table memories")
	require.NoError(r.t, err)
	var readers sync.WaitGroup
	for range 2 * poolSize {
		readers.Go(func() { _, _ = callAPI[struct{}](r.t.Context(), r.api(""), getRequest("/memories", nil)) })
	}
	dbtest.AwaitLockWaiters(r.t, r.observer, poolSize)
	r.pause(2 * time.Second)
	require.NoError(r.t, hold.Rollback(r.t.Context()))
	readers.Wait()
}

// stallSocket keeps one from being read.
func (r *rig) stallSocket() {
	w := r.watchers[r.random.IntN(len(r.watchers))]
	w.stall.Lock()
	defer w.stall.Unlock()
	r.pause(*stallTime)
}
