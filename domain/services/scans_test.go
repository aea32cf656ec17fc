package services_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// Counting what is read catches a scan of a whole index too, which the name of a plan's node would not.
// Each use case runs often enough for Postgres to settle on a generic plan, if it prefers one.
func TestNoHotQueryScansALargeTable(t *testing.T) {
	t.Parallel()
	const tasks, runs, mostRows = 20_000, 8, 1_500
	w, ctx := New(t), t.Context()
	agent := w.Agent("worker")
	must := func(_ any, err error) { require.NoError(t, err) }
	must(w.Imports.Import(ctx, w.Person, importing.ImportRequest{Format: "generated", Records: Backlog(tasks)}))
	must(w.Tasks.Note(ctx, agent, "T-7", task.NoteRequest{Body: "An event of its own"}))
	dbtest.AddEvents(t, w.Pool, w.Person.Workspace.ID, tasks)
	must(w.Feed.Head(ctx, w.Person))
	require.NoError(t, w.FoldTallies(ctx))
	dbtest.Analyse(t, w.Pool)

	for name, useCase := range map[string]func(){
		"claim and complete": func() {
			must(w.Lifecycle.Claim(ctx, agent, lifecycle.ClaimRequest{}))
			must(w.Verification.Checklist(ctx, agent, task.Current))
			must(w.Lifecycle.Complete(ctx, agent, task.Current, lifecycle.FinishRequest{Message: Report}))
		},
		"show":               func() { must(w.Tasks.Show(ctx, agent, EndOfChain)) },
		"ready list":         func() { must(w.Listing.List(ctx, agent, listing.ListRequest{Ready: true})) },
		"list":               func() { must(w.Listing.List(ctx, agent, listing.ListRequest{})) },
		"Board":              func() { must(w.Listing.Board(ctx, w.Person, listing.BoardRequest{})) },
		"status":             func() { must(w.Plans.Status(ctx, agent)) },
		"Activity":           func() { must(w.Feed.List(ctx, w.Person, feed.ListRequest{Newest: true})) },
		"a task's events":    func() { must(w.Feed.List(ctx, w.Person, feed.ListRequest{Task: "T-7", Newest: true})) },
		"a session's events": func() { must(w.Feed.List(ctx, w.Person, feed.ListRequest{About: "worker", Newest: true})) },
		"inbox":              func() { must(w.Inbox.List(ctx, w.Person, domain.Page{})) },
		"why":                func() { must(w.Lifecycle.Why(ctx, agent, EndOfChain)) },
	} {
		var most int64
		for range runs {
			before := dbtest.RowsRead(t, w.Pool)
			useCase()
			most = max(most, dbtest.RowsRead(t, w.Pool)-before)
		}
		assert.Positive(t, most, name)
		assert.Less(t, most, int64(mostRows), name)
	}
}
