package knowledge_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// shaped returns a workspace in which a proposal has led, through a design and a decision, to two files.
func shaped(t *testing.T) *World {
	t.Helper()
	t.Parallel()
	w := New(t)
	w.Propose(Edited(Proposal("p", "context_action: create_milestone\nmilestone: m"), "Some words.", "Count the retries."))
	_, err := w.Plans.CreateMilestone(t.Context(), w.Person, plan.MilestoneRequest{Key: "m", Title: "m", Proposal: "P-1"})
	require.NoError(t, err)
	w.Save(Edited(Design("d", "milestone: m\nproposal: P-1", "a", "b"), "Some words.", "Retries get a budget."))
	builder := w.Agent("builder")
	w.Claim(builder, "T-1")
	w.Answer(w.Ask(builder, "How many retries?"), decision.Reply{Answer: "Three"})
	w.Change(builder, "T-1", "net/send.go", "net/send.go", strings.Repeat("配", 2000))
	w.Advance(time.Minute)
	w.Claim(builder, w.Create(task.CreateRequest{Title: "Retry less", Body: "Within the budget, and its timing."}))
	w.Change(builder, "T-3", "net/dial.go", "net.go", "net2/a.go")
	w.Remember(w.Person, "A retry costs a token", "net/send.go")
	return w
}

func TestAFileIsTracedToWhatShapedIt(t *testing.T) {
	w := shaped(t)
	for path, want := range map[string]string{
		"net/send.go": "T-1, PH-1 T-1, P-1 PH-1, D-1 T-1, MEM-1", "./net/": "T-3, T-1, PH-1 T-1, P-1 PH-1, D-1 T-1, MEM-1", "net.go": "T-3", "ne": "", "%": "",
	} {
		origin, err := w.Knowledge.Origin(t.Context(), w.Person, knowledge.OriginRequest{Path: path})
		require.NoError(t, err)
		causes := domain.Map(origin.Items, func(c knowledge.Cause) string { return strings.Join(append([]string{c.ID}, c.Via...), " ") })
		assert.Equal(t, want, strings.Join(causes, ", "), path)
		assert.Len(t, origin.Reasons, len(causes))
	}
}

func ids(t *testing.T, list domain.List[knowledge.Match], err error) []string {
	t.Helper()
	require.NoError(t, err)
	return domain.Map(list.Items, func(m knowledge.Match) string { return m.ID })
}

func TestOneSearchCoversEveryKind(t *testing.T) {
	w := shaped(t)
	for request, want := range map[knowledge.SearchRequest]string{
		{Text: "retries"}: "T-3 PH-1 P-1 D-1 MEM-1", {Text: "BUDGET, retry"}: "T-3 PH-1", {Text: "retry", Kind: knowledge.Decision}: "D-1",
		{Text: "timing"}: "T-3", {Text: "udget"}: "", {Text: "three zebras"}: "", {Text: "three zebras", AnyWord: true}: "D-1",
		{Text: "net/dial.go"}: "T-3", {Text: "% _ \\ the"}: "",
	} {
		list, err := w.Knowledge.Search(t.Context(), w.Person, request)
		assert.ElementsMatch(t, strings.Fields(want), ids(t, list, err), request)
	}
	list, err := w.Knowledge.Search(t.Context(), w.Person, knowledge.SearchRequest{Text: "retry budget", Limit: 1})
	assert.Equal(t, []string{"T-3"}, ids(t, list, err), "a title counts for more")
}

func TestASearchEverywhereSeesOnlyTheCallersWorkspaces(t *testing.T) {
	t.Parallel()
	w := New(t)
	other := w.OtherWorkspace()
	w.Create(task.CreateRequest{Title: "A walrus here"})
	other.Remember(other.Person, "A walrus there")
	scoped := w.Person
	scoped.Scope = &other.Person.Workspace.ID

	for want, actor := range map[string]domain.Actor{"T-1 MEM-1": w.Person, "T-1": w.WithRole("reader", domain.Viewer), "MEM-1": scoped, "": w.Outsider()} {
		list, err := w.Knowledge.SearchEverywhere(t.Context(), actor, knowledge.SearchRequest{Text: "walrus"})
		assert.ElementsMatch(t, strings.Fields(want), ids(t, list, err))
	}
}
