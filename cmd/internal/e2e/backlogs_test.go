//go:build backlogs

package e2e_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

var backlogs = flag.String("backlogs", "", "the folder that holds a folder for each real backlog")

type census struct {
	statuses              map[task.Status]int
	parents, dependencies int
}

func censusOf(tasks []task.Summary) census {
	c := census{statuses: map[task.Status]int{}}
	for _, each := range tasks {
		c.statuses[each.Status]++
		c.dependencies += len(each.DependsOn)
		if each.Parent != nil {
			c.parents++
		}
	}
	return c
}

func TestRealBacklogsImportAsExpectedAndDrain(t *testing.T) {
	t.Parallel()
	type counts = map[task.Status]int
	for name, want := range map[string]struct {
		census
		ready int
	}{
		"beads-gastown":         {census{counts{task.Open: 191, task.InProgress: 20, task.Deferred: 23, task.Done: 2434}, 164, 313}, 166},
		"beads-beads":           {census{counts{task.Open: 24, task.InProgress: 2, task.Done: 122}, 29, 4}, 24},
		"taskmaster-testcraft":  {census{counts{task.Open: 53, task.InProgress: 1, task.Done: 91}, 111, 187}, 17},
		"backlog-backlogmd":     {census{counts{task.Open: 37, task.Deferred: 14, task.Done: 578, task.Cancelled: 45}, 137, 95}, 33},
		"openspec-agent-bridge": {census{counts{task.Open: 71, task.Done: 767}, 807, 776}, 6},
		"speckit-mcpproxy":      {census{counts{task.Open: 523, task.Deferred: 12, task.Done: 1987}, 2467, 3199}, 219},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			format, _, _ := strings.Cut(name, "-")
			folder := filepath.Join(*backlogs, name)
			p := newShell(t).startProject()

			imported := run[importing.ImportResult](p.shell, "import", format, folder)

			tasks := p.allTasks()
			assert.Len(t, tasks, imported.Created)
			assert.Equal(t, want.census, censusOf(tasks))
			ready := domain.Map(p.allTasks("--ready"), func(each task.Summary) string { return *each.ExternalID })
			assert.Len(t, ready, want.ready)
			if format == "beads" {
				wantReady, err := os.ReadFile(filepath.Join(folder, "ready.txt"))
				require.NoError(t, err)
				assert.Equal(t, strings.Fields(string(wantReady)), slices.Sorted(slices.Values(ready)))
			}

			completions := p.drain(16)
			t.Logf("16 sessions completed %d tasks", len(completions))
			assert.GreaterOrEqual(t, len(completions), len(ready))
			for id, times := range completions {
				assert.Equal(t, 1, times, id)
			}
			drained := p.allTasks()
			assert.Equal(t, want.statuses[task.Done]+len(completions), censusOf(drained).statuses[task.Done])

			again := run[importing.ImportResult](p.shell, "import", format, folder)
			assert.Equal(t, importing.ImportCounts{Skipped: len(tasks)}, again.ImportCounts)
			assert.Zero(t, again.Notes)
			assert.Equal(t, drained, p.allTasks())

			require.NoError(t, p.sh("sinaris export > first; sinaris init --new; sinaris import sinaris first; sinaris export | cmp first"))
			assert.Equal(t, drained, p.allTasks())
		})
	}
}
