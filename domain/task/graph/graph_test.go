package graph_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task/graph"
)

func TestMain(m *testing.M) {
	domaintest.SeedProperties("2000")
	os.Exit(m.Run())
}

const tasks = 7

// canFinish plays the work through by the rule of readiness, and reports whether every task gets done.
func canFinish(edges []graph.Edge) bool {
	done := map[domain.TaskID]bool{}
	var mayStart func(id domain.TaskID, depth int) bool
	mayStart = func(id domain.TaskID, depth int) bool {
		return depth <= tasks && !slices.ContainsFunc(edges, func(edge graph.Edge) bool {
			return edge.Task == id && (edge.Kind == graph.Dependency && !done[edge.Target] || edge.Kind == graph.Parent && !mayStart(edge.Target, depth+1))
		})
	}
	for range tasks {
		for id := domain.TaskID(1); id <= tasks; id++ {
			hasOpenChild := slices.ContainsFunc(edges, func(edge graph.Edge) bool {
				return edge.Kind == graph.Parent && edge.Target == id && !done[edge.Task]
			})
			if !hasOpenChild && mayStart(id, 0) {
				done[id] = true
			}
		}
	}
	return len(done) == tasks
}

func TestAnEdgeIsRefusedExactlyWhenWorkCouldNoLongerFinish(t *testing.T) {
	t.Parallel()
	anyTask := rapid.Map(rapid.Int64Range(1, tasks), func(n int64) domain.TaskID { return domain.TaskID(n) })
	anyEdge := rapid.Custom(func(t *rapid.T) graph.Edge {
		kind := rapid.SampledFrom([]graph.Kind{graph.Dependency, graph.Parent}).Draw(t, "kind")
		return graph.Edge{Kind: kind, Task: anyTask.Draw(t, "task"), Target: anyTask.Draw(t, "target")}
	})
	oneParentEach := func(edge graph.Edge) graph.Edge {
		if edge.Kind == graph.Parent {
			edge.Target = 0
		}
		return edge
	}

	rapid.Check(t, func(t *rapid.T) {
		proposed := rapid.SliceOfNDistinct(anyEdge, 0, 16, oneParentEach).Draw(t, "edges")
		var want []graph.Edge
		for _, edge := range proposed {
			if canFinish(append(slices.Clone(want), edge)) {
				want = append(want, edge)
			}
		}

		accepted, refused, err := graph.Admit(graph.Strict, nil, proposed)

		require.NoError(t, err)
		require.Equal(t, want, accepted)
		for _, refusal := range refused {
			require.Equal(t, refusal.Cycle[0], refusal.Cycle[len(refusal.Cycle)-1])
			require.Subset(t, refusal.Cycle, []domain.TaskID{refusal.Edge.Task, refusal.Edge.Target})
		}
	})
}

func TestALongRingLosesOnlyItsLastEdge(t *testing.T) {
	t.Parallel()
	const length = 50_000
	var ring []graph.Edge
	for id := domain.TaskID(1); id <= length; id++ {
		ring = append(ring, graph.Edge{Task: id%length + 1, Target: id})
	}

	accepted, refused, err := graph.Admit(graph.Strict, nil, ring)

	require.NoError(t, err)
	assert.Len(t, accepted, length-1)
	require.Len(t, refused, 1)
	assert.Len(t, refused[0].Cycle, length+1)
}

func TestAKnotOfLongCyclesIsRefusedAndNotUntied(t *testing.T) {
	t.Parallel()
	var knot []graph.Edge
	for id := domain.TaskID(1); id < 50_000; id++ {
		knot = append(knot, graph.Edge{Task: id, Target: id + 1}, graph.Edge{Task: id + 1, Target: 1})
	}

	_, _, err := graph.Admit(graph.Plain, nil, knot)

	assert.Equal(t, domain.TooLarge, domain.CodeOf(err))
}
