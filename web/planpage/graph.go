package planpage

import (
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/web/diagram"
)

// taskGraph is a phase's tasks on a grid, each to the right of all that it depends on.
type taskGraph struct {
	diagram.Grid
	nodes []*taskNode
	// edges has the critical ones last, so that they are drawn on top.
	edges []diagram.Edge
}

type taskNode struct {
	task.Summary
	diagram.Node
	isOutside, hasDependants bool
}

func layOut(phase plan.PhaseDetail) taskGraph {
	var g taskGraph
	g.link(phase)
	var linked, loose []*taskNode
	for _, node := range g.nodes {
		if len(node.Blockers) > 0 || node.hasDependants {
			linked = append(linked, node)
		} else if node.Status != task.Cancelled {
			loose = append(loose, node)
		}
	}
	cellOf := func(node *taskNode) *diagram.Node { return &node.Node }
	g.Grid = diagram.Place(domain.Map(linked, cellOf), domain.Map(loose, cellOf))
	g.nodes = slices.Concat(linked, loose)
	return g
}

func (g *taskGraph) link(phase plan.PhaseDetail) {
	byID := map[domain.TaskID]*taskNode{}
	for i, t := range slices.Concat(phase.Tasks, phase.Outside) {
		byID[t.ID] = &taskNode{Summary: t, isOutside: i >= len(phase.Tasks)}
		g.nodes = append(g.nodes, byID[t.ID])
	}
	before := map[domain.TaskID]domain.TaskID{}
	for i, id := range phase.CriticalPath {
		byID[id].IsCritical = true
		before[id] = phase.CriticalPath[max(i-1, 0)]
	}

	var critical []diagram.Edge
	for _, node := range g.nodes {
		if node.isOutside || node.Status == task.Cancelled {
			continue
		}
		for _, id := range node.DependsOn {
			byID[id].hasDependants = true
			edge := diagram.Link(&byID[id].Node, &node.Node)
			if before[node.ID] == id {
				edge.IsCritical = true
				critical = append(critical, edge)
			} else {
				g.edges = append(g.edges, edge)
			}
		}
	}
	g.edges = append(g.edges, critical...)
}
