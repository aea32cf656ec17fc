package importing_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

func TestAnAgentsImportWeakensOnlyWhatItImportedItself(t *testing.T) {
	t.Parallel()
	w := New(t)
	agent := w.Agent("agent")
	bring := func(actor domain.Actor, id, check string, status task.Status, isDryRun bool) (importing.ImportResult, error) {
		record := Record(id)
		record.Criteria, record.Status = []task.Criterion{task.CriterionOf(check)}, status
		return w.Imports.Import(t.Context(), actor, importing.ImportRequest{Format: "beads", DryRun: isDryRun, Records: []importing.Record{record}})
	}
	_, err := bring(w.Person, "theirs", "make test", task.Open, false)
	require.NoError(t, err)

	_, err = bring(agent, "theirs", "make test", task.Done, false)
	assert.Contains(t, Refused(t, domain.ApprovalRequired, err).Message, "Make T-1 done without running its checks")
	_, err = bring(agent, "theirs", "true", task.Open, false)
	w.Answer(Refused(t, domain.ApprovalRequired, err).Details.Decision, decision.Reply{Allow: new(true)})
	rehearsed, err := bring(agent, "theirs", "true", task.Open, true)
	require.NoError(t, err)
	assert.Len(t, rehearsed.Warnings, 1)
	_, err = bring(agent, "theirs", "true", task.Open, false)
	require.NoError(t, err, "the dry run has not used the consent up")

	for _, check := range []string{"make test", "make quick", "true"} {
		_, err = bring(agent, "own", check, task.Open, false)
		require.NoError(t, err)
	}
}
