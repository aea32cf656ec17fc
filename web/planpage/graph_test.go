package planpage

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/web/diagram"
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
			cells[[2]int{node.X(), node.Y()}] = true
			require.LessOrEqual(t, node.X()+diagram.NodeWidth, graph.Width())
			require.LessOrEqual(t, node.Y()+diagram.NodeHeight, graph.Height())
		}
		require.Len(t, cells, len(phase.Tasks))
		require.Len(t, graph.edges, links)
		for _, edge := range graph.edges {
			require.Less(t, edge.From.X(), edge.To.X())
		}
	}
}
