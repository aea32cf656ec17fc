package knowledge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/task"
)

func TestFindPutsAnIDBeforeATitleAndATitleBeforeABody(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Create(task.CreateRequest{Title: "Cache the login page"})
	w.Create(task.CreateRequest{Title: "Follow T-1 up", Body: "The login cache is 100% stale"})
	w.Finish(w.Create(task.CreateRequest{Title: "An old login cache"}))
	w.Milestone("login")
	w.OtherWorkspace().Create(task.CreateRequest{Title: "Another workspace's login cache"})
	find := func(text string, kind knowledge.Noun) []string {
		found, err := w.Knowledge.Find(t.Context(), w.Person, knowledge.FindRequest{Text: text, Kind: kind})
		require.NoError(t, err)
		return domain.Map(found.Items, func(item knowledge.Found) string { return item.ID })
	}

	assert.Equal(t, []string{"T-1", "T-2"}, find("t-1", ""))
	assert.Equal(t, []string{"T-1", "T-3", "T-2"}, find("LOG cach", ""))
	assert.Equal(t, []string{"M-1"}, find("login", knowledge.MilestoneNoun))
	assert.Equal(t, []string{"finisher"}, find("finish", knowledge.SessionNoun))
	assert.Equal(t, []string{"T-2"}, find("%", ""))
	assert.Empty(t, find("l_gin", ""))
	_, err := w.Knowledge.Find(t.Context(), w.Person, knowledge.FindRequest{Kind: "planet"})
	Refused(t, domain.Invalid, err)
}
