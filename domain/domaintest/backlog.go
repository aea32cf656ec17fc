package domaintest

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

// EndOfChain is the external id of a task in a [Backlog] that waits for the thirty before it.
const EndOfChain = "end-of-chain"

// Backlog returns at least 1,000 tasks in the shape of years of real work. Four in five are finished, and some of those cancelled.
// They are epics of twenty, with chains in them, but for a line of parents fifty deep and one chain through a tenth of them.
// One open task blocks every twentieth, and five have failed.
func Backlog(size int) []importing.Record {
	const epic, depth, unfinished = 20, 50, 30
	name := func(i int) string { return fmt.Sprint("g-", i) }
	chain := size / 10
	records := make([]importing.Record, size)
	for i := range records {
		r := importing.Record{
			ExternalID: name(i), Title: fmt.Sprint("Task ", i, " of a generated backlog"), Body: strings.Repeat("Some words about the work. ", 12),
			Status: task.Done, Priority: new(int32(i % 5)),
		}
		switch {
		case i < chain:
			if r.DependsOn = []string{name(i - 1)}[:min(i, 1)]; i >= chain-unfinished-1 {
				r.Status = task.Open
			}
		case i < chain+depth:
			r.Status, r.Parent = task.Open, []string{"", name(i - 1)}[min(i-chain, 1)]
		case i < chain+depth+5:
			r.Status = task.Failed
		case i < chain+3*epic:
			r.Status = task.Open
		default:
			r = inEpic(r, i%epic, i/epic%5 == 4, name(i-i%epic), name(i-1), name(chain+3*epic-1))
		}
		records[i] = r
	}
	records[chain-1].ExternalID = EndOfChain
	return records
}

func inEpic(r importing.Record, place int, isOpen bool, epic, before, blocker string) importing.Record {
	if place > 0 {
		r.Parent = epic
	}
	switch {
	case place == 5:
		r.DependsOn = []string{blocker}
	case place > 12:
		r.DependsOn = []string{before}
	}
	switch {
	case isOpen:
		r.Status = task.Open
	case place == 14:
		r.Status = task.Cancelled
	}
	return r
}

// Record returns an open task as another tool would have it.
func Record(id string, dependsOn ...string) importing.Record {
	return importing.Record{ExternalID: id, Title: "title of " + id, Status: task.Open, DependsOn: dependsOn}
}

// Chain returns records from link-0 on, each of which depends on the one before.
func Chain(length int) []importing.Record {
	records := []importing.Record{Record("link-0")}
	for i := 1; i < length; i++ {
		records = append(records, Record(fmt.Sprintf("link-%d", i), fmt.Sprintf("link-%d", i-1)))
	}
	return records
}

// Import has the person import some records.
func (w *World) Import(records ...importing.Record) importing.ImportResult {
	w.tb.Helper()
	result, err := w.Imports.Import(w.tb.Context(), w.Person, importing.ImportRequest{Format: "beads", Records: records})
	require.NoError(w.tb, err)
	return result
}
