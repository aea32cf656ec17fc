package task_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
)

func TestAnAgentWeakensOnlyItsOwnDraft(t *testing.T) {
	t.Parallel()
	w := New(t)
	agent, other, member := w.Agent("agent"), w.Agent("other"), w.Member("mia")
	tested, plain := task.Criterion{Text: "It counts", Check: "make test"}, task.Criterion{Text: "It is documented"}
	criteria := func(criteria ...task.Criterion) task.UpdateRequest { return task.UpdateRequest{Criteria: &criteria} }
	globs := func(globs ...string) task.UpdateRequest {
		return task.UpdateRequest{Paths: new(append([]string{}, globs...))}
	}
	adding := func(c task.Criterion) task.UpdateRequest {
		return task.UpdateRequest{Add: task.Items{Criteria: []task.Criterion{c}}}
	}
	weaker, lint := criteria(task.Criterion{Text: tested.Text, Check: "true"}, plain), task.CriterionOf("make lint")
	reworded := task.Criterion{Text: "Mine", Check: tested.Check}
	type edit struct {
		by domain.Actor
		task.UpdateRequest
	}
	for name, scene := range map[string]struct {
		author  domain.Actor
		earlier []edit
		last    task.UpdateRequest
		isFree  bool
	}{
		"a person's check":          {author: w.Person, last: weaker},
		"another session's check":   {author: other, last: weaker},
		"a criterion with no check": {author: w.Person, last: criteria(tested)},
		"narrower paths":            {author: w.Person, last: globs("*/*.go", "docs")},
		"after a harmless edit":     {author: w.Person, earlier: []edit{{agent, task.UpdateRequest{Title: new("Mine")}}}, last: weaker},
		"after rewording":           {author: w.Person, earlier: []edit{{agent, criteria(reworded, plain)}}, last: criteria(plain)},
		"after repeating the check": {author: w.Person, earlier: []edit{{agent, adding(task.CriterionOf(tested.Check))}}, last: weaker},
		"after widening":            {author: w.Person, earlier: []edit{{agent, globs()}}, last: globs("x")},
		"after giving words a check": {
			author: w.Person, earlier: []edit{{agent, criteria(tested, task.Criterion{Text: plain.Text, Check: "true"})}},
			last: criteria(tested, task.Criterion{Text: "Nothing", Check: "true"}),
		},
		"a check that a person added":    {author: agent, earlier: []edit{{w.Person, adding(lint)}}, last: criteria(tested, plain)},
		"paths under a person's check":   {author: agent, earlier: []edit{{w.Person, adding(lint)}}, last: globs("x")},
		"paths that a person chose":      {author: agent, earlier: []edit{{member, globs("src")}}, last: globs("x")},
		"a check that a person repeated": {author: agent, earlier: []edit{{w.Person, adding(task.CriterionOf(tested.Check))}}, last: weaker},

		"wider paths":                {isFree: true, author: w.Person, last: globs("docs/**", "**/*.{go,md}")},
		"its own task":               {isFree: true, author: agent, earlier: []edit{{agent, globs("x")}, {agent, weaker}}, last: criteria(lint)},
		"its own, beside a person's": {isFree: true, author: agent, earlier: []edit{{w.Person, adding(lint)}}, last: criteria(lint)},
		"its own addition":           {isFree: true, author: w.Person, earlier: []edit{{agent, adding(lint)}}, last: criteria(plain, tested)},
	} {
		request := task.CreateRequest{Title: name, Criteria: []task.Criterion{tested, plain}, Paths: []string{"**/*.go", "docs"}}
		created, err := w.Tasks.Create(t.Context(), scene.author, request)
		require.NoError(t, err)
		for _, e := range scene.earlier {
			_, err = w.Tasks.Update(t.Context(), e.by, created.Task.ID.String(), e.UpdateRequest)
			require.NoError(t, err, name)
		}

		_, err = w.Tasks.Update(t.Context(), agent, created.Task.ID.String(), scene.last)

		if scene.isFree {
			assert.NoError(t, err, name)
		} else {
			assert.Equal(t, domain.ApprovalRequired, domain.CodeOf(err), name)
		}
	}
}

func TestADraftEndsWithAClaimOrAConsent(t *testing.T) {
	t.Parallel()
	w := New(t)
	agent := w.Agent("agent")
	swap := func(id, command string) error {
		_, err := w.Tasks.Update(t.Context(), agent, id, task.UpdateRequest{Criteria: &[]task.Criterion{task.CriterionOf(command)}})
		return err
	}
	request := task.CreateRequest{Title: "t", Criteria: []task.Criterion{task.CriterionOf("make test")}}
	_, err := w.Tasks.Create(t.Context(), agent, request)
	require.NoError(t, err)
	w.Claim(agent, "T-1")
	Refused(t, domain.ApprovalRequired, swap("T-1", "true"))

	id := w.Create(request)
	w.Answer(Refused(t, domain.ApprovalRequired, swap(id, "make quick")).Details.Decision, decision.Reply{Allow: new(true)})
	require.NoError(t, swap(id, "make quick"))
	Refused(t, domain.ApprovalRequired, swap(id, "true"))
}

func TestARepairIsNoDraftOfTheAgentThatOpensIt(t *testing.T) {
	w, agent := WithChecks(t, "make test")
	w.Complete(agent, "T-1")
	w.Verify(agent, "later", proof.Run{Command: "make test", ExitStatus: 1})
	_, err := w.Verification.Mend(t.Context(), agent, "T-1")
	require.NoError(t, err)
	w.SaveJourney(Journey("main", "", "a"))
	_, err = w.Evaluator.OpenTasks(t.Context(), agent, w.RunJourney("main", "v1", "a").ID.String())
	require.NoError(t, err)

	for _, id := range []string{"T-2", "T-3"} {
		_, err := w.Tasks.Update(t.Context(), agent, id, task.UpdateRequest{Criteria: &[]task.Criterion{task.CriterionOf("true")}})
		Refused(t, domain.ApprovalRequired, err)
	}
}
