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
	for name, want := range map[string]census{
		"beads-gastown": {map[task.Status]int{task.Open: 191, task.InProgress: 20, task.Deferred: 23, task.Done: 2434}, 164, 313},
		"beads-beads":   {map[task.Status]int{task.Open: 24, task.InProgress: 2, task.Done: 122}, 29, 4},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := filepath.Join(*backlogs, name)
			wantReady, err := os.ReadFile(filepath.Join(folder, "ready.txt"))
			require.NoError(t, err)
			p := newShell(t).startProject()

			imported := run[task.ImportResult](p.shell, "import", "beads", folder)

			tasks := p.allTasks()
			assert.Len(t, tasks, imported.Created)
			assert.Equal(t, want, censusOf(tasks))
			ready := domain.Map(p.allTasks("--ready"), func(each task.Summary) string { return *each.ExternalID })
			slices.Sort(ready)
			assert.Equal(t, strings.Fields(string(wantReady)), ready)

			completions := p.drain(16)
			t.Logf("16 sessions completed %d tasks", len(completions))
			assert.GreaterOrEqual(t, len(completions), len(ready))
			for id, times := range completions {
				assert.Equal(t, 1, times, id)
			}
			drained := p.allTasks()
			assert.Equal(t, want.statuses[task.Done]+len(completions), censusOf(drained).statuses[task.Done])

			again := run[task.ImportResult](p.shell, "import", "beads", folder)
			assert.Equal(t, task.ImportCounts{Skipped: len(tasks)}, again.ImportCounts)
			assert.Equal(t, drained, p.allTasks())
		})
	}
}
