package e2e_test

import (
	"bufio"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
)

func TestWatchMissesNoEventWhenTheHubRestarts(t *testing.T) {
	t.Parallel()
	p := newShell(t).withOutsideDatabase().startProject()
	p.must("task", "create", "--title", "Before")
	watch := p.command(t.Context(), "watch")
	output, err := watch.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, watch.Start())
	lines := bufio.NewScanner(output)
	expect := func(text string) {
		require.True(t, lines.Scan())
		assert.Contains(t, lines.Text(), text)
	}

	expect("created the workspace")
	expect("created T-1: Before")
	p.must("task", "create", "--title", "Live \x1b[31m")
	expect(`T-2: Live \x1b[31m`)
	p.must("hub", "stop")
	p.must("hub", "--detach")
	p.must("task", "create", "--title", "After")
	expect("T-3: After")

	require.NoError(t, watch.Process.Signal(os.Interrupt))
	assert.False(t, lines.Scan())
	require.NoError(t, watch.Wait())

	assert.Len(t, run[domain.List[feed.Event]](p.shell, "watch", "--after", "2").Items, 2)
	_, err = try[struct{}](p.shell, "watch", "--after", "99")
	domaintest.Refused(t, domain.Invalid, err)
}
