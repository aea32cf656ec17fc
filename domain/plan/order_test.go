package plan_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
)

func TestOnlyTheCurrentPhaseOfEachMilestoneIsReady(t *testing.T) {
	w := newWorld(t)
	w.Milestone("beside")
	w.Save(Design("first", inM, "a", "b", "c"))
	w.Save(Design("second", inM, "d"))
	w.Save(Design("other", "milestone: beside", "e"))
	child := w.Child("T-4")

	assert.Equal(t, []string{"a", "b", "c", "e"}, ready(w))
	for _, id := range []string{"T-4", child} {
		_, err := w.Lifecycle.Claim(t.Context(), w.Agent("eager"), lifecycle.ClaimRequest{Task: id})
		assert.Contains(t, Refused(t, domain.NotReady, err).Message, id)
		assert.Contains(t, why(t, w, id), "earlier_phase")
	}
	assert.Equal(t, []string{"earlier_phase"}, why(t, w, "second"))

	_, err := w.Lifecycle.Cancel(t.Context(), w.Person, "T-1")
	require.NoError(t, err)
	_, err = w.Lifecycle.Defer(t.Context(), w.Person, "T-2")
	require.NoError(t, err)
	assert.Equal(t, []string{child}, names(w.Finish("T-3").Unblocked))
	assert.Equal(t, "PH-2", milestone(t, w, "m").Current.String())
	assert.Equal(t, plan.Progress{Total: 3, Done: 1, Deferred: 1, Blocked: 1, Cancelled: 1}, milestone(t, w, "m").Progress)

	_, err = w.Lifecycle.Reopen(t.Context(), w.Person, "T-2")
	require.NoError(t, err)
	assert.Equal(t, []string{"b", "e"}, ready(w))
	assert.Len(t, w.Events(feed.PhaseEnded), 1)
	assert.Len(t, w.Events(feed.PhaseResumed), 1)
}

func TestAFailedTaskHoldsItsPhase(t *testing.T) {
	w := newWorld(t)
	w.Save(Design("first", inM, "a"))
	w.Save(Design("second", inM, "b"))
	builder := w.Agent("builder")
	w.Claim(builder, "")
	_, err := w.Lifecycle.Fail(t.Context(), builder, task.Current, report)
	require.NoError(t, err)

	_, err = w.Lifecycle.Next(t.Context(), builder)
	Refused(t, domain.NoReadyTask, err)
	assert.Equal(t, plan.PhaseUpcoming, phase(t, w, "second").Phase.Status)
}

func TestOrderMovesAPhase(t *testing.T) {
	w := newWorld(t)
	w.Save(Design("first", inM, "a"))
	w.Save(Design("second", inM, "b"))

	w.Save(Design("urgent", inM+"\norder: 1", "c"))
	assert.Equal(t, []string{"c"}, ready(w))

	w.Save(Design("urgent", inM+"\norder: 9", "c"))
	w.Save(Design("last", inM, "d"))
	assert.Equal(t, []string{"a"}, ready(w))
	assert.Equal(t, []string{"first", "second", "urgent", "last"}, domain.Map(milestone(t, w, "m").Phases, func(p plan.Phase) string { return p.Key }))
}

func TestADependencyThatPhaseOrderMakesImpossibleIsRefused(t *testing.T) {
	w := newWorld(t)
	w.Milestone("beside")
	w.Save(Design("first", inM, "a"))
	w.Save(Design("second", inM, "b first/a"))
	w.Save(Design("other", "milestone: beside", "c second/b"))

	for _, design := range [][]string{{"first", inM, "a", "z second/b"}, {"first", inM, "a", "z other/c"}, {"second", inM + "\norder: 0", "b first/a"}} {
		assert.Equal(t, []string{"phase_order"}, codes(refusedDesign(t, w, Design(design[0], design[1], design[2:]...))), design)
	}

	w.Save(Design("first", inM, "a", "z"))
	_, err := w.Tasks.Update(t.Context(), w.Person, "T-4", task.UpdateRequest{Add: task.Items{DependsOn: []string{"T-3"}}})
	Refused(t, domain.DependencyCycle, err)
}

func TestTheLastTasksOfAPhaseFinishTogether(t *testing.T) {
	hub := newWorld(t)
	for range 15 {
		w := hub.OtherWorkspace()
		w.Milestone("m")
		w.Save(Design("first", inM, "a", "b", "c"))
		w.Save(Design("second", inM, "d"))
		sessions := make([]domain.Actor, 3)
		for i := range sessions {
			sessions[i] = w.Agent(fmt.Sprint("agent-", i))
			w.Claim(sessions[i], "")
		}

		errs := AtOnce(len(sessions), func(i int) error {
			_, err := w.Lifecycle.Complete(t.Context(), sessions[i], task.Current, report)
			return err
		})

		require.NoError(t, errors.Join(errs...))
		require.Equal(t, []string{"d"}, ready(w))
		require.Len(t, w.Events(feed.PhaseEnded), 1)
		require.Len(t, w.Events(feed.TaskReady), 1)
	}
}

// operate does one thing that choose picks; choose(n) is below n. Refusals are expected, and are not returned.
func operate(ctx context.Context, w *World, actor domain.Actor, choose func(n int) int) error {
	anyTask := func() string { return fmt.Sprint("T-", 1+choose(10)) }
	var err error
	switch choose(16) {
	case 0, 1, 2:
		front := fmt.Sprintf("milestone: %s\n%s", []string{"m", "m", "n"}[choose(3)], []string{"", "", "order: 1", "order: 3"}[choose(4)])
		tasks := []string{"a", "b", "c a", "d " + anyTask()}
		request := w.Over(Design(fmt.Sprint("design-", choose(4)), front, tasks[choose(2):2+choose(3)]...))
		_, checked := w.Plans.CheckPhase(ctx, w.Person, request)
		_, err = w.Plans.SavePhase(ctx, w.Person, request)
		if ctx.Value(isAlone{}) != nil && !assert.ObjectsAreEqual(checked, err) {
			return fmt.Errorf("check and save disagree: %w", errors.Join(checked, err))
		}
	case 3, 4, 5:
		if _, err = w.Lifecycle.Claim(ctx, actor, lifecycle.ClaimRequest{}); err == nil && choose(4) > 0 {
			_, _ = w.Tasks.Acknowledge(ctx, actor, task.Current, task.AcknowledgeRequest{})
			_, err = w.Lifecycle.Complete(ctx, actor, task.Current, report)
		}
	case 6:
		_, err = w.Lifecycle.Fail(ctx, actor, task.Current, report)
	case 7:
		_, err = w.Lifecycle.Cancel(ctx, w.Person, anyTask())
	case 8:
		_, err = w.Lifecycle.Defer(ctx, w.Person, anyTask())
	case 9, 10:
		_, err = w.Lifecycle.Reopen(ctx, w.Person, anyTask())
	case 12:
		_, err = w.Lifecycle.SendBack(ctx, actor, task.Current, lifecycle.SendBackRequest{To: decision.DesignStage, Message: "A gap"})
	case 13:
		_, err = w.Lifecycle.Resume(ctx, w.Person, anyTask(), lifecycle.AnswerRequest{Answer: "Go on"})
	case 14:
		_, err = w.Lifecycle.Release(ctx, w.Person, anyTask(), lifecycle.ReleaseRequest{Force: true})
	case 15:
		_, err = w.Lifecycle.Claim(ctx, actor, lifecycle.ClaimRequest{Task: anyTask()})
	case 11:
		_, err = w.Tasks.Update(ctx, w.Person, anyTask(), task.UpdateRequest{Add: task.Items{DependsOn: []string{anyTask()}}})
	}
	if domain.CodeOf(err) == domain.Internal {
		return err
	}
	return nil
}

// isAlone marks the context of operations between which nothing else happens.
type isAlone struct{}

// requireReadinessAsStated works readiness out from the manual's rule, with nothing but statuses, edges and the order of phases.
func requireReadinessAsStated(ctx context.Context, t require.TestingT, w *World) {
	tasks := w.AllTasks(listing.ListRequest{})
	phases, err := w.Plans.ListPhases(ctx, w.Person, plan.PhaseListRequest{})
	require.NoError(t, err)
	waits, isTaken := map[domain.PhaseID]bool{}, map[domain.MilestoneID]bool{}
	for _, phase := range phases.Items {
		waits[phase.ID] = isTaken[phase.Milestone]
		isTaken[phase.Milestone] = isTaken[phase.Milestone] || slices.ContainsFunc(tasks, func(t task.Summary) bool {
			return *t.Phase == phase.ID && t.Status != task.Done && t.Status != task.Cancelled && t.Status != task.Deferred
		})
	}
	for _, each := range tasks {
		hasBlocker := slices.ContainsFunc(each.DependsOn, func(id domain.TaskID) bool { return tasks[id-1].Status != task.Done })
		isReady := each.Status == task.Open && !each.Dropped && each.ReservedFor == "" && !waits[*each.Phase] && !hasBlocker
		require.Equal(t, isReady, each.Ready, "readiness of %s", each.ID)
		explanation, err := w.Plans.Why(ctx, w.Person, each.ID.String())
		require.NoError(t, err)
		require.Equal(t, isReady, len(explanation.Reasons) == 0, "why %s: %v", each.ID, explanation.Reasons)
	}
}

func twoMilestones(hub *World) *World {
	w := hub.OtherWorkspace()
	w.Milestone("m")
	w.Milestone("n")
	return w
}

func TestReadinessAndChecksStayTrueThroughRandomOperations(t *testing.T) {
	hub := newWorld(t)
	ctx := context.WithValue(t.Context(), isAlone{}, true)
	rapid.Check(t, func(rt *rapid.T) {
		w := twoMilestones(hub)
		sessions := []domain.Actor{w.Agent("one"), w.Agent("two")}
		for step, seed := range rapid.SliceOfN(rapid.Uint64(), 30, 50).Draw(rt, "operations") {
			random := rand.New(rand.NewPCG(seed, uint64(step)))
			require.NoError(rt, operate(ctx, w, sessions[random.IntN(2)], random.IntN))
			requireReadinessAsStated(ctx, rt, w)
		}
	})
}

func TestReadinessSurvivesPlansAndWorkThatRace(t *testing.T) {
	hub := newWorld(t)
	for round := range uint64(8) {
		w := twoMilestones(hub)
		sessions := make([]domain.Actor, 8)
		for i := range sessions {
			sessions[i] = w.Agent(fmt.Sprint("agent-", i))
		}

		errs := AtOnce(len(sessions), func(i int) (err error) {
			random := rand.New(rand.NewPCG(round, uint64(i)))
			for range 20 {
				err = errors.Join(err, operate(t.Context(), w, sessions[i], random.IntN))
			}
			return err
		})

		require.NoError(t, errors.Join(errs...), "a deadlock or a broken constraint")
		requireReadinessAsStated(t.Context(), t, w)
	}
}
