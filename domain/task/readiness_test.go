package task_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// isBlocked is the rule as the manual states it, worked out from nothing but statuses and edges.
func isBlocked(tasks []task.Summary, t task.Summary) bool {
	for _, other := range tasks {
		if other.Parent != nil && *other.Parent == t.ID && other.Status != task.Done && other.Status != task.Cancelled {
			return true
		}
	}
	for member := t; ; member = tasks[*member.Parent-1] {
		for _, blocker := range member.DependsOn {
			if tasks[blocker-1].Status != task.Done {
				return true
			}
		}
		if member.Parent == nil {
			return false
		}
	}
}

// operate does one thing that choose picks; choose(n) is below n. Refusals are expected, and are not returned.
func operate(ctx context.Context, w *World, actor domain.Actor, choose func(n int) int) error {
	const tasks = 9
	anyTask := func() string { return fmt.Sprint(1 + choose(tasks)) }
	anyRecord := func() string { return fmt.Sprintf("r%d", choose(3)) }
	var err error
	switch id := anyTask(); choose(14) {
	case 0:
		_, err = w.Tasks.Create(ctx, actor, task.CreateRequest{Title: "t", DependsOn: []string{id}})
	case 1:
		_, err = w.Tasks.Create(ctx, actor, task.CreateRequest{Title: "t", Parent: id})
	case 2, 3:
		_, err = w.Tasks.Update(ctx, actor, id, task.UpdateRequest{Add: task.Items{DependsOn: []string{anyTask()}}})
	case 4:
		_, err = w.Tasks.Update(ctx, actor, id, task.UpdateRequest{DependsOn: &[]string{}})
	case 5:
		_, err = w.Tasks.Update(ctx, actor, id, task.UpdateRequest{Parent: &[]string{"", anyTask(), anyTask()}[choose(3)]})
	case 6, 7:
		_, err = w.Lifecycle.Claim(ctx, actor, lifecycle.ClaimRequest{})
		if err == nil && choose(3) > 0 {
			_, err = w.Lifecycle.Complete(ctx, actor, task.Current, Reported)
		}
	case 8:
		_, err = w.Lifecycle.Fail(ctx, actor, task.Current, Reported)
	case 9:
		_, err = w.Lifecycle.Release(ctx, w.Person, id, lifecycle.ReleaseRequest{Force: true})
	case 10:
		_, err = w.Lifecycle.Cancel(ctx, w.Person, id)
	case 11:
		_, err = w.Lifecycle.Defer(ctx, actor, id)
	case 12:
		_, err = w.Lifecycle.Reopen(ctx, actor, id)
	case 13:
		status := []task.Status{task.Open, task.Done, task.InProgress}[choose(3)]
		record := importing.Record{ExternalID: anyRecord(), Title: "t", Status: status, Parent: anyRecord(), DependsOn: []string{anyRecord()}}
		_, err = w.Imports.Import(ctx, actor, importing.ImportRequest{Format: "beads", Records: []importing.Record{record}})
	}
	if domain.CodeOf(err) == domain.Internal {
		return err
	}
	return nil
}

func requireAgreement(ctx context.Context, t require.TestingT, w *World, lapsed func(task.Summary) bool) {
	tasks, ready := w.AllTasks(listing.ListRequest{}), []string{}
	for _, each := range tasks {
		blocked := isBlocked(tasks, each)
		isReady := !blocked && (each.Status == task.Open || (each.Owner != nil && lapsed(each)))
		require.Equal(t, isReady, each.Ready, "readiness of %s", each.ID)
		require.Equal(t, blocked && !each.Status.IsFinished(), each.Blocked, "blocking of %s", each.ID)
		if isReady {
			ready = append(ready, each.ID.String())
		}

		why, err := w.Lifecycle.Why(ctx, w.Person, each.ID.String())
		require.NoError(t, err)
		require.Equal(t, isReady, len(why.Reasons) == 0, "why %s: %v", each.ID, why.Reasons)
	}
	require.ElementsMatch(t, ready, IDsOf(w.AllTasks(listing.ListRequest{Ready: true})))
}

// requireClaimsAgree claims each task in turn with a free session, and gives it back.
func requireClaimsAgree(ctx context.Context, t require.TestingT, w *World) {
	probe := w.Agent("probe")
	for _, each := range w.AllTasks(listing.ListRequest{}) {
		_, err := w.Lifecycle.Claim(ctx, probe, lifecycle.ClaimRequest{Task: each.ID.String()})
		isUnowned := each.Status == task.InProgress && each.Owner == nil
		require.Equal(t, each.Ready || isUnowned, err == nil, "claim of %s: %v", each.ID, err)
		if err == nil {
			_, err = w.Lifecycle.Release(ctx, probe, task.Current, lifecycle.ReleaseRequest{})
			require.NoError(t, err)
		}
	}
}

func TestStoredReadinessEqualsARecomputationAfterRandomOperations(t *testing.T) {
	t.Parallel()
	hub := New(t)
	rapid.Check(t, func(rt *rapid.T) {
		w := hub.OtherWorkspace()
		for range 5 {
			w.Task()
		}
		w.Agents(3)
		silent := map[string]bool{}
		lapsed := func(each task.Summary) bool { return silent[*each.OwnerAlias] }

		// rapid's own numbers favour small values, which would pick the same few tasks and operations.
		for step, seed := range rapid.SliceOfN(rapid.Uint64(), 30, 50).Draw(rt, "operations") {
			random := rand.New(rand.NewPCG(seed, uint64(step)))
			if random.IntN(12) == 0 {
				w.Advance(PastTheLease)
				silent = map[string]bool{"agent-0": true, "agent-1": true, "agent-2": true}
			}
			alias := fmt.Sprintf("agent-%d", random.IntN(3))
			delete(silent, alias)
			require.NoError(rt, operate(t.Context(), w, w.As(alias), random.IntN))
			requireAgreement(t.Context(), rt, w, lapsed)
		}
		requireClaimsAgree(t.Context(), rt, w)
	})
}

func TestStoredReadinessSurvivesRandomOperationsThatRace(t *testing.T) {
	t.Parallel()
	hub := New(t)
	for round := range uint64(10) {
		w := hub.OtherWorkspace()
		for range 5 {
			w.Task()
		}
		sessions := w.Agents(8)

		errs := AtOnce(len(sessions), func(i int) error {
			random := rand.New(rand.NewPCG(round, uint64(i)))
			for range 25 {
				if err := operate(t.Context(), w, sessions[i], random.IntN); err != nil {
					return err
				}
			}
			return nil
		})

		require.NoError(t, errors.Join(errs...), "a deadlock or a broken constraint")
		requireAgreement(t.Context(), t, w, func(task.Summary) bool { return false })
	}
}
