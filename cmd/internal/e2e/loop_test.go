package e2e_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/cli/schema"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

func TestSixteenSessionsDrainAnImportedBacklog(t *testing.T) {
	t.Parallel()
	p := newShell(t).withOutsideDatabase().startProject()
	p.must("import", "beads", writeBacklog(t, 120, false))

	completions := p.drain(16)

	assert.Len(t, completions, 120)
	for id, times := range completions {
		assert.Equal(t, 1, times, id)
	}
	assert.Len(t, p.allTasks("--status", "done"), 120)
}

func TestAPlainClaimsReplyIsUnderAKilobyte(t *testing.T) {
	t.Parallel()
	p := newShell(t).withOutsideDatabase().startProject()
	p.must("task", "create", "--title", "Count the words of a file")

	reply, err := p.command(t.Context(), "task", "claim", "--format", "json").Output()

	require.NoError(t, err)
	assert.Less(t, len(reply), 1000)
}

func TestALeaseLapsesOnTheRealClock(t *testing.T) {
	t.Parallel()
	p := newShell(t).withOutsideDatabase().startProject()
	p.must("task", "create", "--title", "t")
	p.must("agent", "register", "--alias", "dead")
	p.must("agent", "register", "--alias", "heir")
	p.must("task", "claim", "--session", "dead")
	p.must("workspace", "set", "lease=1s")

	require.Eventually(t, func() bool {
		_, err := try[struct{}](p.shell, "task", "claim", "--session", "heir")
		return err == nil
	}, time.Minute, 100*time.Millisecond)

	_, err := try[struct{}](p.shell, "task", "complete", "T-1", "--session", "dead", "--message", Report)
	Refused(t, domain.ClaimLost, err)
}

func TestAWriteWhoseReplyIsLostIsRetriedAndHappensOnce(t *testing.T) {
	t.Parallel()
	p := newShell(t).withOutsideDatabase().startProject()
	target, err := url.Parse(p.hub.URL)
	require.NoError(t, err)
	var requests atomic.Int64
	forward := httputil.NewSingleHostReverseProxy(target)
	lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%2 == 1 {
			forward.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		forward.ServeHTTP(w, r)
	}))
	defer lossy.Close()
	remote := p.with("SINARIS_SERVER="+lossy.URL, "SINARIS_TOKEN="+p.api("").Token)

	remote.must("task", "create", "--title", "first")
	remote.must("task", "create", "--title", "second", "--depends-on", "T-1")
	remote.must("task", "claim")
	remote.must("task", "note", "--body", "once")
	completed := run[lifecycle.FinishResult](remote, "task", "complete", "--message", Report)

	assert.EqualValues(t, 12, requests.Load())
	assert.Equal(t, []domain.TaskID{2}, completed.Unblocked)
	assert.Len(t, p.allTasks(), 2)
	assert.Len(t, run[task.Detail](p.shell, "task", "show", "T-1").Notes, 1)
}

func TestAStoredTokenGoesOnlyToTheHubThatIssuedIt(t *testing.T) {
	t.Parallel()
	p := newShell(t).withOutsideDatabase().startProject()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NotContains(t, r.Header.Get("Authorization"), "sx")
		_, _ = w.Write([]byte(`{"ok": true}`))
	}))
	defer other.Close()

	_, err := try[struct{}](p.shell, "task", "list", "--server", other.URL)

	Refused(t, domain.Unauthenticated, err)
}

func TestInitsThatRunAtOnceMakeOneWorkspace(t *testing.T) {
	t.Parallel()
	s := newShell(t).withOutsideDatabase()
	s.must("hub", "--detach")

	errs := AtOnce(6, func(int) error {
		_, err := try[struct{}](s, "init")
		return err
	})

	require.NoError(t, errors.Join(errs...))
	assert.Len(t, run[domain.List[workspace.Workspace]](s, "workspace", "list").Items, 1)
}

type commandTree struct {
	schema.Entry
	Examples string
	Commands []commandTree
}

func TestEveryHelpTextHasExamplesOfItsOwnCommand(t *testing.T) {
	t.Parallel()
	var check func(commandTree)
	check = func(command commandTree) {
		assert.Contains(t, command.Examples, strings.TrimSpace("sinaris "+command.Path))
		for _, below := range command.Commands {
			check(below)
		}
	}

	root := run[commandTree](newShell(t), "meta", "schema")

	require.NotEmpty(t, root.Commands)
	check(root)
}
