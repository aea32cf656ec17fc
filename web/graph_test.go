package web

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
)

func TestAGraphGivesEachTaskACellOfItsOwnRightOfItsBlockers(t *testing.T) {
	t.Parallel()
	for seed := range 100 {
		var phase plan.PhaseDetail
		links := 0
		for i, blockers := range rapid.SliceOfN(rapid.SliceOfN(rapid.Int64Range(1, 30), 0, 3), 1, 30).Example(seed) {
			own := task.Summary{ID: domain.TaskID(i + 1), Status: task.Open}
			for _, blocker := range blockers {
				if domain.TaskID(blocker) < own.ID {
					own.DependsOn, links = append(own.DependsOn, domain.TaskID(blocker)), links+1
				}
			}
			phase.Tasks = append(phase.Tasks, own)
		}

		graph := layOut(phase)

		cells := map[[2]int]bool{}
		for _, node := range graph.nodes {
			cells[[2]int{node.column, node.row}] = true
			require.LessOrEqual(t, node.x()+nodeWidth, graph.width())
			require.LessOrEqual(t, node.y()+nodeHeight, graph.height())
		}
		require.Len(t, cells, len(phase.Tasks))
		require.Len(t, graph.edges, links)
		for _, edge := range graph.edges {
			require.Less(t, edge.from.column, edge.to.column)
		}
	}
}
