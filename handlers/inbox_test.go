package handlers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/inbox"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

func (h *hub) inbox() []inbox.Item {
	h.t.Helper()
	all, err := h.Inbox.List(h.t.Context(), h.Person, domain.Page{})
	require.NoError(h.t, err)
	return all.Items
}

func (h *hub) must(_ any, err error) {
	h.t.Helper()
	require.NoError(h.t, err)
}

// working returns a session that holds T-1.
func (h *hub) working() domain.Actor {
	ann := h.Agent("ann")
	h.Claim(ann, h.Task())
	return ann
}

// workingOnACheck is [hub.working] for a task whose check is the command one.
func (h *hub) workingOnACheck() domain.Actor {
	ann := h.Agent("ann")
	h.Claim(ann, h.Create(task.CreateRequest{Title: "a task", Criteria: []task.Criterion{task.CriterionOf("one")}}))
	return ann
}

// waits brings about one way of waiting on a person. Each form is one that settles it.
type waits struct {
	kind  inbox.Kind
	cause func(h *hub)
	forms []string
}

func everyWait() map[string]waits {
	fails := func(h *hub) {
		h.must(h.Lifecycle.Fail(h.t.Context(), h.working(), "T-1", lifecycle.FinishRequest{Message: domaintest.Report}))
	}
	return map[string]waits{
		"a question": {inbox.Decision, func(h *hub) { h.Ask(h.working(), "Which?") }, []string{"answer=This"}},
		"a gap in the plan": {inbox.Decision, func(h *hub) {
			h.must(h.Lifecycle.SendBack(h.t.Context(), h.working(), "T-1", lifecycle.SendBackRequest{To: "design", Message: "It is unclear"}))
		}, []string{"answer=Do+so"}},
		"consent": {inbox.Decision, func(h *hub) {
			_, err := h.Evaluator.DisableJourney(h.t.Context(), h.Agent("ann"), h.SaveJourney(domaintest.Journey("main", "", "a")))
			domaintest.Refused(h.t, domain.ApprovalRequired, err)
		}, []string{"allow=true", "allow=false"}},
		"too many attempts": {inbox.Decision, func(h *hub) {
			h.Configure(workspace.SetRequest{AttemptLimit: new(int32(1))})
			fails(h)
		}, []string{"allow=true", "allow=false"}},
		"a review": {inbox.Review, func(h *hub) {
			h.Configure(workspace.SetRequest{Review: new(domain.PersonReview)})
			h.Complete(h.working(), "T-1")
		}, []string{"act=approve&attempt=1", "act=request-changes&attempt=1&message=More"}},
		"a review that no agent takes": {inbox.Review, func(h *hub) {
			h.Configure(workspace.SetRequest{Review: new(domain.AgentReview)})
			h.Complete(h.working(), "T-1")
			require.Empty(h.t, h.inbox())
			h.Advance(time.Hour)
		}, []string{"act=approve&attempt=1"}},
		"a review that a doubt holds": {inbox.Review, func(h *hub) {
			h.Configure(workspace.SetRequest{Review: new(domain.AgentReview)})
			ann := h.workingOnACheck()
			h.Doubt(ann, "a", proof.SkipsTests)
			h.CompleteAt(ann, "a")
		}, []string{"act=approve&attempt=1"}},
		"a disputed check": {inbox.Decision, func(h *hub) {
			h.must(h.Lifecycle.Dispute(h.t.Context(), h.workingOnACheck(), "T-1", lifecycle.DisputeRequest{Reason: "It is wrong", Instead: "two"}))
		}, []string{"verdict=replace"}},
		"a broken task": {inbox.BrokenTask, func(h *hub) {
			h.Complete(h.workingOnACheck(), "T-1")
			h.Verify(h.Person, "later", proof.Run{Command: "one", ExitStatus: 1})
		}, []string{"act=reopen"}},
		"an approval": {inbox.Approval, func(h *hub) {
			h.Guard(approval.Chain{Kind: approval.Design, AuthorsCount: true}, "admin")
			h.Milestone("one")
			_, err := h.Plans.SavePhase(h.t.Context(), h.Agent("ann"), h.Over(domaintest.Design("core", "milestone: one", "first")))
			domaintest.Refused(h.t, domain.ApprovalRequired, err)
		}, []string{"act=approve", "act=reject&message=No"}},
		"a sign-off": {inbox.SignOff, func(h *hub) {
			h.RunJourney(h.SaveJourney(domaintest.Journey("main", "", "person")), "v0")
			h.RunJourney("main", "v1")
		}, []string{"act=sign-off", "act=reject&message=No"}},
		"a changed design": {inbox.DesignChanged, func(h *hub) {
			h.Milestone("one")
			design := domaintest.Design("core", "milestone: one", "first")
			h.Save(design)
			h.Finish("T-1")
			h.Save(domaintest.Edited(design, "first works", "first flies"))
		}, []string{"act=acknowledge", "act=reopen"}},
		"a failed task": {inbox.FailedTask, fails, []string{"act=reopen", "act=cancel"}},
		"a cancelled blocker": {inbox.StrandedTask, func(h *hub) {
			h.Task(h.Task())
			h.must(h.Lifecycle.Cancel(h.t.Context(), h.Person, "T-1"))
		}, []string{"act=unblock&blocker=T-1", "act=reopen-blocker&blocker=T-1", "act=cancel"}},
		"a lapsed claim": {inbox.Stuck, func(h *hub) {
			h.working()
			h.Advance(time.Hour)
		}, []string{"act=release&about=T-1"}},
		"a stuck dispatch": {inbox.Stuck, func(h *hub) {
			h.Agent("ann")
			h.must(h.Activation.Message(h.t.Context(), h.Person, "ann", activation.MessageRequest{Body: "Hello"}))
			h.Advance(time.Hour)
		}, []string{"act=drop"}},
		"a spent budget": {inbox.SpentBudget, spendBudget, []string{"act=raise&about=session_wakes&limit=5"}},
		"a mention": {inbox.Mention, func(h *hub) {
			h.must(h.Channels.Append(h.t.Context(), h.Agent("ann"), h.Task(), channel.AppendRequest{Body: "Look, @owner"}))
		}, []string{"act=read", "act=reply&body=Seen"}},
		"an open state": {inbox.OpenState, func(h *hub) {
			h.must(h.Channels.SetState(h.t.Context(), h.Agent("ann"), h.Task(), channel.StateRequest{Key: "logo", On: "@owner"}))
		}, []string{"act=resolve"}},
	}
}

func spendBudget(h *hub) {
	ctx, runner := h.t.Context(), activation.Runner{Machine: "m1", Name: "laptop", Hosts: []agent.Host{agent.Claude}}
	h.Configure(workspace.SetRequest{WakeSettings: workspace.WithLimit("session_wakes", 1)})
	registered, err := h.Sessions.Register(ctx, h.Person, agent.RegisterRequest{Alias: "ann", Host: agent.Claude, HostSessionID: "c"})
	require.NoError(h.t, err)
	h.must(h.Sessions.Hook(ctx, h.Person, agent.HookRequest{Host: agent.Claude, Conversation: "c", Event: agent.End, Machine: "m1", Folder: "/work"}))
	h.must(h.Activation.Await(ctx, h.Person, activation.OrdersRequest{Runner: runner}))
	h.must(h.Activation.Message(ctx, h.Person, "ann", activation.MessageRequest{Body: "One"}))
	wake := domain.NewID()
	h.must(h.Activation.Begin(ctx, h.Person, activation.BeginRequest{ID: wake, Session: registered.Session.ID, Runner: runner}))
	h.must(h.Activation.Finish(ctx, h.Person, wake.String(), activation.Report{Outcome: activation.Worked}))
	h.must(h.Activation.Message(ctx, h.Person, "ann", activation.MessageRequest{Body: "Two"}))
}

func TestAllThatWaitsOnAPersonIsInTheInboxAndLeavesWhenSettledThere(t *testing.T) {
	t.Parallel()
	for name, wait := range everyWait() {
		for _, form := range wait.forms {
			t.Run(name+" "+form, func(t *testing.T) {
				t.Parallel()
				h := newHub(t)
				wait.cause(h)
				person, items := h.browser(h.Person), h.inbox()
				require.Len(t, items, 1)
				assert.Equal(t, wait.kind, items[0].Kind)
				fields, err := url.ParseQuery(form)
				require.NoError(t, err)
				page := person.page("/inbox")
				assert.Contains(t, page, "<title>(1) Needs you")
				if fields.Has("act") {
					assert.Contains(t, page, `name="act" value="`+fields.Get("act")+`"`)
				}
				fields.Set("revision", fmt.Sprint(items[0].Revision))

				settled := person.submit("/inbox/"+items[0].ID, fields)

				assert.Equal(t, http.StatusOK, settled.status)
				assert.Contains(t, settled.body, "Nothing needs you")
				assert.Contains(t, person.submit("/inbox/"+items[0].ID, fields).body, "settled meanwhile")
			})
		}
	}
}

func TestTheInboxPutsFirstWhatHoldsUpMostAndFollowsSettlingElsewhere(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Ask(h.working(), "Which?")
	bob, blocker := h.Agent("bob"), h.Task()
	h.Task(h.Task(blocker), h.Task(blocker))
	h.Claim(bob, blocker)
	h.must(h.Lifecycle.Fail(t.Context(), bob, blocker, lifecycle.FinishRequest{Message: domaintest.Report}))
	h.must(h.Channels.Append(t.Context(), bob, blocker, channel.AppendRequest{Body: "Sorry, @owner"}))
	holdsUp := func() []int64 { return domain.Map(h.inbox(), func(item inbox.Item) int64 { return item.HoldsUp }) }

	assert.Equal(t, []int64{4, 1, 0}, holdsUp())
	others, err := h.Inbox.Count(t.Context(), h.Member("mia"))
	require.NoError(t, err)
	assert.Equal(t, 2, others, "a mention is one person's")

	h.must(h.Lifecycle.Reopen(t.Context(), bob, blocker))
	assert.Equal(t, []int64{1, 0}, holdsUp())
}

func TestARefusedFormOfTheInboxKeepsItsText(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.RunJourney(h.SaveJourney(domaintest.Journey("main", "", "person")), "v1")

	refused := h.browser(h.Person).submit("/inbox/R-1", url.Values{"message": {"Looks <fine>"}})

	assert.Contains(t, refused.body, "the form does not say what to do")
	assert.Contains(t, refused.body, "Looks &lt;fine&gt;</textarea>")
	assert.Len(t, h.inbox(), 1)
}

func TestAReviewIsNotApprovedFromTheInboxOverADesignThatChangedUnseen(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Configure(workspace.SetRequest{Review: new(domain.PersonReview)})
	h.Milestone("one")
	design, ann, person := domaintest.Design("core", "milestone: one", "first"), h.Agent("ann"), h.browser(h.Person)
	h.Save(design)
	h.Claim(ann, "T-1")
	h.Complete(ann, "T-1")
	seen := h.inbox()[0]
	h.Save(domaintest.Edited(design, "first works", "first flies"))

	refused := person.submit("/inbox/"+seen.ID, url.Values{"act": {"approve"}, "attempt": {"1"}, "revision": {fmt.Sprint(seen.Revision)}})

	assert.Equal(t, http.StatusConflict, refused.status)
	assert.Contains(t, refused.body, "its design has changed since")
	assert.NotContains(t, refused.body, `value="approve"`)
}

func TestTheInboxHasTheSignOffThatTheGateWaitsFor(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	ids := func() []string { return domain.Map(h.inbox(), func(item inbox.Item) string { return item.ID }) }
	h.RunJourney(h.SaveJourney(domaintest.Journey("main", "", "a", "person")), "main")
	h.RunJourney("main", "main")
	assert.Equal(t, []string{"R-1"}, ids())

	h.RunJourney("main", "branch", "a")
	assert.Empty(t, ids())
	h.owner().do("POST", h.api+"/evaluator/gate", `{"fingerprint":"main"}`)
	assert.Equal(t, []string{"R-1"}, ids())
	h.RunJourney("main", "main", "a")
	assert.Empty(t, ids())
}

func TestEveryPageThatShowsAProofShowsItsDoubtsAsText(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	ann, person := h.workingOnACheck(), h.browser(h.Person)
	doubt := proof.Doubt{Code: proof.SkipsTests, Message: "it skips <b>one</b>", Hint: "<i>Run</i> it", Tests: []string{"<u>Test</u>"}}
	showsDoubt := func(path string) {
		page := person.page(path)
		assert.Contains(t, page, "it skips &lt;b&gt;one&lt;/b&gt;", path)
		assert.NotRegexp(t, "<b>one|<i>Run|<u>Test", page, path)
	}
	h.Pass(ann, proof.Report{Fingerprint: "a", Judged: true, Doubts: proof.Doubts{doubt}})
	h.CompleteAt(ann, "a")

	for _, path := range []string{"/inbox", "/board", "/tasks/T-1"} {
		showsDoubt(path)
	}
	h.must(h.Lifecycle.Approve(t.Context(), h.Person, "T-1", lifecycle.ReviewRequest{}))
	showsDoubt("/evaluator/report")
}

func TestABrokenTaskStaysInTheInboxUntilARecheckPasses(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Complete(h.workingOnACheck(), "T-1")
	h.Verify(h.Person, "later", proof.Run{Command: "one", ExitStatus: 1})
	assert.Equal(t, "sinaris recheck --open-tasks", h.inbox()[0].Command)
	status, err := h.Plans.Status(t.Context(), h.Person)
	require.NoError(t, err)
	assert.Equal(t, []string{"T-1"}, domaintest.IDsOf(status.Broken))
	assert.Equal(t, "sinaris recheck --open-tasks", status.Next.Command)

	opened := h.browser(h.Person).submit("/inbox/broken_task-T-1", url.Values{"act": {"mend"}})
	assert.Contains(t, opened.body, "T-2 is to mend it")
	h.Finish("T-2")
	assert.Equal(t, "sinaris recheck", h.inbox()[0].Command)

	h.Pass(h.Person, proof.Report{Purpose: proof.Recheck, Fingerprint: "mended"})
	assert.Empty(t, h.inbox())
}
