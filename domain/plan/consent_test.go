package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

func TestAnAgentThatSavesAWeakerDesignWaitsForAPerson(t *testing.T) {
	w := newWorld(t)
	strong := Edited(Design("d", inM, "a", "b"), " works.\n", " works.\n  - Check: `make test`\n")
	w.Save(strong)
	builder := w.Agent("builder")
	w.Claim(builder, "T-1")
	_, err := w.Tasks.Update(t.Context(), builder, "T-2", task.UpdateRequest{Criteria: &[]task.Criterion{task.CriterionOf("true")}})
	Refused(t, domain.ApprovalRequired, err)
	weaker := w.Over(Edited(Design("d", inM, "a"), " works.\n", " works.\n  - Check: `true`\n"))

	_, err = w.Plans.CheckPhase(t.Context(), builder, weaker)
	assert.Zero(t, Refused(t, domain.ApprovalRequired, err).Details.Decision, "a check asks no one")
	_, err = w.Plans.SavePhase(t.Context(), builder, weaker)
	refusal := Refused(t, domain.ApprovalRequired, err)
	assert.Contains(t, refusal.Message, "remove `make test`\n  add `true`\nCancel T-2")
	assert.EqualValues(t, 1, phase(t, w, "d").Phase.Revision)

	w.Answer(refusal.Details.Decision, decision.Reply{Allow: new(true)})
	_, err = w.Plans.CheckPhase(t.Context(), builder, weaker)
	require.NoError(t, err)
	_, err = w.Plans.SavePhase(t.Context(), builder, weaker)
	require.NoError(t, err)

	w.Save(strong)
	_, err = w.Plans.SavePhase(t.Context(), builder, w.Over(weaker.File))
	Refused(t, domain.ApprovalRequired, err)
}

func TestAnAgentCancelsOrDefersAPlannedTaskOnlyWithConsent(t *testing.T) {
	w := newWorld(t)
	w.Save(Design("d", inM, "a", "b"))
	builder := w.Agent("builder")
	cancel := func(id string) error {
		_, err := w.Lifecycle.Cancel(t.Context(), builder, id)
		return err
	}

	require.NoError(t, cancel(w.Task()))
	w.Answer(Refused(t, domain.ApprovalRequired, cancel("T-1")).Details.Decision, decision.Reply{Allow: new(true)})
	require.NoError(t, cancel("T-1"))

	_, err := w.Lifecycle.Defer(t.Context(), builder, "T-2")
	Refused(t, domain.ApprovalRequired, err)
	w.Finish("T-2")
	assert.Equal(t, decision.Withdrawn, w.Show("T-2").Decisions[0].Status)
}

func TestANewRevisionOfTheDesignSettlesAGapInIt(t *testing.T) {
	w := newWorld(t)
	design := Design("d", inM, "a")
	w.Save(design)
	builder := w.Agent("builder")
	w.Claim(builder, "")
	_, err := w.Lifecycle.SendBack(t.Context(), builder, task.Current, lifecycle.SendBackRequest{To: decision.DesignStage, Message: "Where is it cached?"})
	require.NoError(t, err)

	w.Save(design)
	assert.Equal(t, task.Waiting, w.Show("T-1").Task.Status)
	w.Save(Edited(design, "a works", "a works, from the cache"))

	detail := w.Show("T-1")
	assert.True(t, detail.Task.IsHeldBy(builder))
	assert.Contains(t, detail.DesignChange, "from the cache")
	assert.Equal(t, "Revision 2 of the design of PH-1 was saved.", detail.Decisions[0].Answer)
}

func TestAnAgentRedraftsOnlyItsOwnDesign(t *testing.T) {
	w := newWorld(t)
	w.Milestone("later")
	designer, other := w.Agent("designer"), w.Agent("other")
	design := func(key, check string, oldNew ...string) document.File {
		return Edited(Edited(Design(key, inM, "a"), " works.\n", " works.\n  - Check: `"+check+"`\n"), oldNew...)
	}
	save := func(actor domain.Actor, file document.File) error {
		_, err := w.Plans.SavePhase(t.Context(), actor, w.Over(file))
		return err
	}

	require.NoError(t, save(designer, design("own", "make test")))
	require.NoError(t, save(designer, design("own", "make quick", inM, "milestone: later")))
	require.NoError(t, save(designer, design("own", "make test")))
	require.NoError(t, save(other, design("own", "make test", "Build a", "Build it")))
	Refused(t, domain.ApprovalRequired, save(other, design("own", "true")))
	Refused(t, domain.ApprovalRequired, save(other, design("own", "make test", inM, "milestone: later")))
	require.NoError(t, save(designer, design("own", "make all")))
	w.Save(design("own", "make all"))
	Refused(t, domain.ApprovalRequired, save(designer, design("own", "true")))

	w.Guard(approval.Chain{Kind: approval.Design}, "member")
	asked := Refused(t, domain.ApprovalRequired, save(designer, design("approved", "make test"))).Details.Approval
	_, err := w.Approvals.Approve(t.Context(), w.Member("mia"), asked.String(), approval.VoteRequest{})
	require.NoError(t, err)
	require.NoError(t, save(designer, design("approved", "make test")))
	assert.NotZero(t, Refused(t, domain.ApprovalRequired, save(designer, design("approved", "true"))).Details.Decision)
}
