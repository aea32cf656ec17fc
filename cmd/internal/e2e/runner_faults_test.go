package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
)

// These mostly wait, and are no subtests because those start only after every other test, when nothing is left to run beside them.

func TestARunThatHangsEndsWithItsChildrenAndFreesItsSlot(t *testing.T) {
	endHangingRun(t, "10s", activation.TimedOut, func(standIn) {})
}

func TestARunThatIsStoppedEndsWithItsChildrenAndFreesItsSlot(t *testing.T) {
	endHangingRun(t, "1h", activation.Stopped, func(s standIn) { s.must("agent", "stop", "claude") })
}

func endHangingRun(t *testing.T, limit string, want activation.Outcome, end func(standIn)) {
	t.Helper()
	s := startWithNoRunner(t, "")
	s.converse("")
	s.configure("concurrency = 1\ntime_limit = '" + limit + "'")
	s.does(hangs)
	s.startRunner()
	s.startRunner()
	s.must("agent", "message", "claude", "--body", "first")
	pids := s.awaitHanging()
	s.does("")
	s.must("agent", "message", "claude-2", "--body", "second")

	end(s)

	hung := s.awaitWake("claude", 1)
	assert.Equal(t, want, hung.Outcome)
	s.awaitEnded(pids...)
	assert.True(t, s.awaitWake("claude-2", 1).StartedAt.After(*hung.EndedAt), "the two runners share one slot")
}

func TestARunnerThatIsKilledLeavesNoHostAndLosesNoDispatch(t *testing.T) {
	signalBusyRunner(t, os.Kill)
}

func TestARunnerThatIsStoppedLeavesNoHostAndLosesNoDispatch(t *testing.T) {
	signalBusyRunner(t, os.Interrupt)
}

func signalBusyRunner(t *testing.T, signal os.Signal) {
	t.Helper()
	s := startWithNoRunner(t, "")
	s.does(hangs)
	runner := s.startRunner()
	s.must("agent", "message", "claude", "--body", "one")
	pids := s.awaitHanging()
	s.does("")

	require.NoError(t, runner.Process.Signal(signal))

	s.awaitEnded(pids[:2]...)
	_ = runner.Wait()
	s.runOnce()
	s.awaitEnded(pids[2])
	assert.Equal(t, activation.Interrupted, s.awaitWake("claude", 1).Outcome)
	require.Len(t, s.runs(), 2)
	assert.Equal(t, s.runs()[0].events(), s.runs()[1].events())
	assert.Equal(t, dispatch.Delivered, s.agent("claude").Dispatches[0].State)
}

func TestARestartedRunnerMakesNoSecondCopy(t *testing.T) {
	s := startWithNoRunner(t, "")
	s.does(hangs)
	runner := s.startRunner()
	s.must("agent", "message", "claude", "--body", "one")
	pids := s.awaitHanging()
	assert.Empty(t, s.runOnce(), "beside a live runner")
	s.does("ps -o stat= -p " + pids[0] + " >$run/first || true")

	require.NoError(t, runner.Process.Kill())
	_ = runner.Wait()
	s.runOnce()

	require.Len(t, s.runs(), 2)
	assert.NotRegexp(t, "^[^Z]", s.runs()[1].read("first"), "the first host was still running")
}

func TestStoppingALocalHubEndsItsRunnersHosts(t *testing.T) {
	t.Parallel()
	s := startStandIn(t, newShell(t).withOutsideDatabase())
	s.converse("")
	s.does(hangs)
	s.must("agent", "message", "claude", "--body", "one")
	pids := s.awaitHanging()
	s.does("")

	s.must("hub", "stop")

	s.awaitEnded(pids...)
	s.must("hub", "--detach")
	assert.Equal(t, "its runner was stopped", s.awaitWake("claude", 1).Reason)
	assert.Equal(t, activation.Unchanged, s.awaitWake("claude", 2).Outcome)
}

func TestTheResultOfARunThatEndsWhileTheHubIsDownLandsOnceLater(t *testing.T) {
	s := startWithNoRunner(t, asks)
	s.does(completes + "; touch $HOME/completed; until [ -e $HOME/go ]; do sleep 0.05; done")
	s.must("decision", "answer", "D-1", "--answer", "Once")
	once := s.command(t.Context(), "runner", "--once")
	require.NoError(t, once.Start())
	s.await("the completion", func() bool {
		_, err := os.Stat(filepath.Join(s.home, "completed"))
		return err == nil
	})

	s.must("hub", "stop")
	require.NoError(t, s.sh("touch $HOME/go"))
	require.EqualError(t, once.Wait(), "exit status 5")
	s.must("hub", "--detach", "--no-runner")

	assert.Equal(t, []string{"worked: "}, s.outcomesOnce())
	assert.Empty(t, s.runOnce())
	assert.Len(t, s.runs(), 1)
	assert.Equal(t, activation.Usage{Input: 100, Output: 10, Cost: 0.5}, s.agent("claude").Activation.Usage)
}
