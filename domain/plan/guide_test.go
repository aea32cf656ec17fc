package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
)

const firstRelease = "- first-release: Count words from the terminal"

var project = SampleFile("context/project")

func publishGuide(t *testing.T, w *World, file document.File) plan.GuideResult {
	t.Helper()
	latest, _ := w.Plans.ShowGuide(t.Context(), w.Person, plan.ShowRequest{}) // With none, the revision is 0.
	result, err := w.Plans.PublishGuide(t.Context(), w.Person, plan.GuideRequest{Files: document.Files{file}, Revision: latest.Guide.Revision})
	require.NoError(t, err)
	return result
}

func TestABlockingQuestionStopsTheGuide(t *testing.T) {
	w := newWorld(t)
	request := plan.GuideRequest{Files: document.Files{Edited(project, "- Should", "- Blocking: should")}}

	_, checked := w.Plans.CheckGuide(t.Context(), w.Person, request)
	_, published := w.Plans.PublishGuide(t.Context(), w.Person, request)

	assert.Equal(t, checked, published)
	assert.Equal(t, []string{"blocking_question"}, codes(Refused(t, domain.GateFailed, published).Details.Findings))
	_, err := w.Plans.ShowMilestone(t.Context(), w.Person, "first-release")
	Refused(t, domain.NotFound, err)
}

func TestPublishingTheGuideAgainKeepsWhatWasBuilt(t *testing.T) {
	w := newWorld(t)
	publishGuide(t, w, Edited(project, firstRelease, firstRelease+"\n- unused: An idea\n- edited: Before"))
	w.Save(SampleFile("phases/count-words"))
	w.Finish("T-1")
	w.Propose(SampleFile("proposals/json-output"))
	_, err := w.Plans.CreateMilestone(t.Context(), w.Person, plan.MilestoneRequest{Key: "scripting", Title: "Scripts", Proposal: "P-1"})
	require.NoError(t, err)
	_, err = w.Plans.UpdateMilestone(t.Context(), w.Person, "edited", plan.MilestoneUpdateRequest{Title: new("By command")})
	require.NoError(t, err)

	result := publishGuide(t, w, Edited(project, firstRelease, "- edited: Before\n- added: Later"))

	assert.EqualValues(t, 2, result.Guide.Revision)
	assert.Equal(t, []string{"unused"}, result.Removed)
	assert.Equal(t, []string{"By command", "Later"}, domain.Map(result.Milestones, func(m plan.Milestone) string { return m.Title }))
	assert.Equal(t, plan.Progress{Total: 2, Done: 1, Ready: 1}, milestone(t, w, "first-release").Progress)
	assert.Equal(t, "P-1", milestone(t, w, "scripting").Proposal.String())
	assert.Equal(t, plan.MilestonePlanned, milestone(t, w, "m").Status)
}

func TestStatusLeadsFromNothingToTheEnd(t *testing.T) {
	t.Parallel()
	w := New(t)
	builder := w.Agent("builder")
	assertNext := func(command string) {
		t.Helper()
		status, err := w.Plans.Status(t.Context(), builder)
		require.NoError(t, err)
		assert.Equal(t, "sinaris "+command, status.Next.Command)
	}

	assertNext("guide new")
	publishGuide(t, w, project)
	assertNext("phase new --milestone first-release")
	w.Propose(SampleFile("proposals/json-output"))
	assertNext("milestone create --key scripting --title TITLE --proposal P-1")
	_, err := w.Plans.CreateMilestone(t.Context(), w.Person, plan.MilestoneRequest{Key: "scripting", Title: "Scripts", Proposal: "P-1"})
	require.NoError(t, err)
	assertNext("phase new --proposal P-1")
	w.Save(SampleFile("phases/count-words"))
	w.Save(SampleFile("phases/json-output"))
	for _, id := range []string{"T-1", "T-2", "T-3"} {
		assertNext("task claim")
		w.Claim(builder, "")
		assertNext("task complete " + id + " --verify --message MESSAGE")
		w.Complete(builder, id)
	}
	assertNext("proposal new --title TITLE")
}
