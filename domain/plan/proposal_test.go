package plan_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
)

const forP = inM + "\nproposal: p"

func recordDecision(t *testing.T, w *World, actor domain.Actor) decision.Decision {
	t.Helper()
	result, err := w.Plans.RecordDecision(t.Context(), actor, plan.DecisionRequest{Question: "Which?", Answer: "This.", Proposal: "p"})
	require.NoError(t, err)
	return result.Decision
}

func TestAProposalPassesItsStatusesInOrder(t *testing.T) {
	w := newWorld(t)
	assert.Equal(t, plan.Drafted, w.Propose(Proposal("p", "context_action: record_decision")).Status)
	assert.Equal(t, []string{"action_owed", "no_design"}, why(t, w, "P-1"))
	assert.True(t, recordDecision(t, w, w.Agent("relay")).Relayed)

	w.Save(Design("d", forP, "a", "b", "c"))
	w.Finish("T-1")
	_, err := w.Lifecycle.Defer(t.Context(), w.Person, "T-2")
	require.NoError(t, err)
	_, err = w.Lifecycle.Cancel(t.Context(), w.Person, "T-3")
	require.NoError(t, err)
	assert.Equal(t, plan.Designed, proposal(t, w, "p").Status, "deferred work is not done")

	_, err = w.Lifecycle.Reopen(t.Context(), w.Person, "T-2")
	require.NoError(t, err)
	w.Finish("T-2")
	assert.Equal(t, plan.Applied, proposal(t, w, "p").Status)
	assert.Empty(t, why(t, w, "P-1"))
	_, err = w.Plans.RejectProposal(t.Context(), w.Person, "p", plan.RejectRequest{})
	Refused(t, domain.InvalidTransition, err)
}

func TestEachContextActionIsOwedUntilItsCommandCarriesItOut(t *testing.T) {
	hub := newWorld(t)
	carryOut := map[document.Action]func(w *World) error{
		document.CreateMilestone: func(w *World) error {
			_, err := w.Plans.CreateMilestone(t.Context(), w.Person, plan.MilestoneRequest{Key: "m", Title: "New", Proposal: "P-1"})
			return err
		},
		document.UpdateMilestone: func(w *World) error {
			_, err := w.Plans.UpdateMilestone(t.Context(), w.Person, "m", plan.MilestoneUpdateRequest{Title: new("Wider"), Proposal: "P-1"})
			return err
		},
		document.UpdateProject: func(w *World) error {
			_, err := w.Plans.PublishGuide(t.Context(), w.Person, plan.GuideRequest{Files: document.Files{project}, Proposal: "P-1"})
			return err
		},
		document.RecordDecision: func(w *World) error {
			recordDecision(t, w, w.Person)
			return nil
		},
	}
	for front, actions := range map[string][]document.Action{
		"create_milestone": {document.CreateMilestone},
		"update_milestone": {document.UpdateMilestone},
		"update_project":   {document.UpdateProject},
		"record_decision":  {document.RecordDecision},
		"multiple":         {document.UpdateMilestone, document.RecordDecision},
		"[create_milestone, update_project, record_decision]": {document.CreateMilestone, document.UpdateProject, document.RecordDecision},
	} {
		w := hub.OtherWorkspace()
		if actions[0] != document.CreateMilestone {
			w.Milestone("m")
		}
		w.Propose(Proposal("p", inM+"\ncontext_action: "+front))

		for _, action := range actions {
			findings := refusedDesign(t, w, Design("d", forP, "a"))
			require.Equal(t, "action_owed", findings[0].Code, front)
			assert.Contains(t, findings[0].Message, string(action))
			require.NoError(t, carryOut[action](w))
		}

		w.Save(Design("d", forP, "a"))
		assert.Equal(t, actions, domain.Map(proposal(t, w, "p").Changes, func(c plan.ContextChange) document.Action { return c.Action }))
	}
}

func TestAnActionCountsOnlyForWhatTheProposalAsks(t *testing.T) {
	w := newWorld(t)
	w.Milestone("other")
	publishGuide(t, w, project)
	w.Propose(Proposal("p", inM+"\ncontext_action: update_milestone"))
	w.Propose(Proposal("q", "context_action: update_project"))

	_, err := w.Plans.UpdateMilestone(t.Context(), w.Person, "other", plan.MilestoneUpdateRequest{Title: new("Wider"), Proposal: "p"})
	Refused(t, domain.GateFailed, err)
	assert.Equal(t, "Milestone other", milestone(t, w, "other").Title)

	_, err = w.Plans.PublishGuide(t.Context(), w.Person, plan.GuideRequest{Files: document.Files{project}, Proposal: "q"})
	Refused(t, domain.GateFailed, err)

	assert.Equal(t, []string{"wrong_milestone", "action_owed"}, codes(refusedDesign(t, w, Design("d", "milestone: other\nproposal: p", "a"))))
}

func TestADesignAndItsProposalStayTied(t *testing.T) {
	w := newWorld(t)
	w.Propose(Proposal("p", "context_action: record_decision"))
	recordDecision(t, w, w.Person)
	w.Save(Design("d", forP, "a"))
	builder := w.Agent("builder")

	_, err := w.Plans.SavePhase(t.Context(), builder, w.Over(Design("d", inM, "a")))
	assert.Equal(t, []string{"wrong_proposal"}, codes(Refused(t, domain.GateFailed, err).Details.Findings))
	_, err = w.Plans.PublishProposal(t.Context(), builder, plan.PublishRequest{File: Proposal("p", "context_action: update_project"), Revision: 1})
	assert.Equal(t, []string{"proposal_designed"}, codes(Refused(t, domain.GateFailed, err).Details.Findings))
}

func TestRejectingADesignedProposalTakesAPersonAndDropsItsTasks(t *testing.T) {
	w := newWorld(t)
	file := Proposal("p", "context_action: record_decision")
	w.Propose(file)
	recordDecision(t, w, w.Person)
	w.Save(Design("d", forP, "a", "b"))
	builder := w.Agent("builder")
	w.Claim(builder, "T-1")

	_, err := w.Plans.RejectProposal(t.Context(), builder, "p", plan.RejectRequest{})
	Refused(t, domain.Forbidden, err)
	result, err := w.Plans.RejectProposal(t.Context(), w.Person, "p", plan.RejectRequest{Reason: "Not now"})

	require.NoError(t, err)
	assert.Equal(t, [][]string{{"T-2"}, {"T-1"}}, [][]string{names(result.Cancelled), names(result.Flagged)})
	assert.Equal(t, []string{"proposal_rejected"}, codes(refusedDesign(t, w, Design("d", forP, "a", "b"))))
	_, err = w.Plans.PublishProposal(t.Context(), w.Person, plan.PublishRequest{File: file})
	Refused(t, domain.InvalidTransition, err)
}

func TestClonesThatCreateAtOnceShareNoIDOrPath(t *testing.T) {
	w := newWorld(t)
	const clones = 8
	var paths, proposals, tasks [clones]string

	errs := AtOnce(clones, func(i int) error {
		draft, err := w.Plans.NewProposal(t.Context(), w.Person, plan.DraftRequest{Title: "The same idea"})
		file := document.File{Path: draft.Path, Content: Proposal("p", "context_action: record_decision").Content}
		published, publishing := w.Plans.PublishProposal(t.Context(), w.Person, plan.PublishRequest{File: file})
		created, creating := w.Tasks.Create(t.Context(), w.Person, task.CreateRequest{Title: "t"})
		paths[i], proposals[i], tasks[i] = draft.Path, published.Proposal.ID.String(), created.Task.ID.String()
		return errors.Join(err, publishing, creating)
	})

	require.NoError(t, errors.Join(errs...))
	for _, given := range [][clones]string{paths, proposals, tasks} {
		distinct := map[string]bool{}
		for _, name := range given {
			distinct[name] = true
		}
		assert.Len(t, distinct, clones, given)
	}
}
