package listing_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func TestSearchIsLiteralAndIgnoresCase(t *testing.T) {
	t.Parallel()
	w := New(t)
	percent := w.Create(task.CreateRequest{Title: "100% of_it"})
	accent := w.Create(task.CreateRequest{Title: "other", Body: "At the CAFÉ, 100 ofxit"})

	for search, want := range map[string][]string{
		"0% OF_": {percent}, "café": {accent}, "t-2": {accent}, "100": {percent, accent}, "'; --": {},
	} {
		assert.Equal(t, want, IDsOf(w.AllTasks(listing.ListRequest{Filter: listing.Filter{Search: search}})), search)
	}
}

func TestBoardColumnsAreBoundedAndCounted(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Import(Chain(listing.ColumnSize + 11)...)

	for expand, shown := range map[task.Lane]int{"": listing.ColumnSize, task.BlockedLane: listing.ColumnSize + 10} {
		board, err := w.Listing.Board(t.Context(), w.Person, listing.BoardRequest{Expand: expand})
		require.NoError(t, err)
		blocked, ready := board.Columns[0], board.Columns[1]
		assert.EqualValues(t, listing.ColumnSize+10, blocked.Count)
		assert.Len(t, blocked.Cards, shown)
		assert.EqualValues(t, 1, ready.Count)
	}
}
