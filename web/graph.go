package web

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task"
)

// The grid of a dependency graph, in pixels.
const (
	nodeWidth, nodeHeight = 184, 48
	columnGap, rowGap     = 48, 16
	// leastLooseColumns is how many tasks with no links stand side by side, in a graph that is narrower.
	leastLooseColumns = 3
)

// taskGraph is a phase's tasks on a grid, each to the right of all that it depends on.
type taskGraph struct {
	nodes []*graphNode
	// edges has the critical ones last, so that they are drawn on top.
	edges         []graphEdge
	columns, rows int
}

type graphNode struct {
	task.Summary
	isOutside, isCritical bool
	blockers              []*graphNode
	hasDependants         bool
	column, row           int
}

type graphEdge struct {
	from, to   *graphNode
	isCritical bool
}

func layOut(phase plan.PhaseDetail) taskGraph {
	var g taskGraph
	g.link(phase)
	var linked, loose []*graphNode
	for _, node := range g.nodes {
		if len(node.blockers) > 0 || node.hasDependants {
			linked = append(linked, node)
		} else if node.Status != task.Cancelled {
			loose = append(loose, node)
		}
	}
	for _, column := range intoColumns(linked) {
		g.place(column)
	}
	top, across := g.rows, max(g.columns, leastLooseColumns)
	for i, node := range loose {
		g.put(node, i%across, top+i/across)
	}
	g.nodes = slices.Concat(linked, loose)
	return g
}

func (g *taskGraph) link(phase plan.PhaseDetail) {
	byID := map[domain.TaskID]*graphNode{}
	for i, t := range slices.Concat(phase.Tasks, phase.Outside) {
		byID[t.ID] = &graphNode{Summary: t, isOutside: i >= len(phase.Tasks)}
		g.nodes = append(g.nodes, byID[t.ID])
	}
	before := map[domain.TaskID]domain.TaskID{}
	for i, id := range phase.CriticalPath {
		byID[id].isCritical, before[id] = true, phase.CriticalPath[max(i-1, 0)]
	}

	var critical []graphEdge
	for _, node := range g.nodes {
		if node.isOutside || node.Status == task.Cancelled {
			continue
		}
		for _, id := range node.DependsOn {
			node.blockers, byID[id].hasDependants = append(node.blockers, byID[id]), true
			if edge := (graphEdge{from: byID[id], to: node, isCritical: before[node.ID] == id}); edge.isCritical {
				critical = append(critical, edge)
			} else {
				g.edges = append(g.edges, edge)
			}
		}
	}
	g.edges = append(g.edges, critical...)
}

// intoColumns puts each node in the column after its furthest blocker's.
func intoColumns(nodes []*graphNode) (columns [][]*graphNode) {
	depths := map[*graphNode]int{}
	var depthOf func(*graphNode) int
	depthOf = func(node *graphNode) int {
		if _, isKnown := depths[node]; !isKnown {
			depths[node] = 0
			for _, blocker := range node.blockers {
				depths[node] = max(depths[node], depthOf(blocker)+1)
			}
		}
		return depths[node]
	}
	for _, node := range nodes {
		for len(columns) <= depthOf(node) {
			columns = append(columns, nil)
		}
		columns[depths[node]] = append(columns[depths[node]], node)
	}
	return columns
}

// place adds a column. The critical path runs along the top, and other nodes keep near their blockers.
func (g *taskGraph) place(nodes []*graphNode) {
	wanted := map[*graphNode]int{}
	for _, node := range nodes {
		for _, blocker := range node.blockers {
			wanted[node] += blocker.row
		}
		if wanted[node] /= max(len(node.blockers), 1); node.isCritical {
			wanted[node] = -1
		}
	}
	slices.SortStableFunc(nodes, func(a, b *graphNode) int { return cmp.Compare(wanted[a], wanted[b]) })
	column, free := g.columns, 0
	for _, node := range nodes {
		g.put(node, column, max(free, wanted[node]))
		free = node.row + 1
	}
}

func (g *taskGraph) put(node *graphNode, column, row int) {
	node.column, node.row = column, row
	g.columns, g.rows = max(g.columns, column+1), max(g.rows, row+1)
}

func (g *taskGraph) width() int  { return g.columns*(nodeWidth+columnGap) - columnGap }
func (g *taskGraph) height() int { return g.rows * (nodeHeight + rowGap) }
func (n *graphNode) x() int      { return n.column * (nodeWidth + columnGap) }
func (n *graphNode) y() int      { return n.row * (nodeHeight + rowGap) }

// path draws an edge and its arrowhead. One that skips a column runs between two rows, where no node is.
func (e graphEdge) path() string {
	x, y := e.from.x()+nodeWidth, e.from.y()+nodeHeight/2
	endX, endY := e.to.x(), e.to.y()+nodeHeight/2
	path := fmt.Sprintf("M%d %d", x, y)
	if e.to.column > e.from.column+1 {
		between := max(e.from.y(), e.to.y()-nodeHeight-rowGap) + nodeHeight + rowGap/2
		path += curve(x, y, x+columnGap, between) + fmt.Sprintf("H%d", endX-columnGap)
		x, y = endX-columnGap, between
	}
	return path + curve(x, y, endX-6, endY) + "h5m-4 -3.5l4 3.5l-4 3.5"
}

func curve(x, y, endX, endY int) string {
	middle := (x + endX) / 2
	return fmt.Sprintf("C%d %d %d %d %d %d", middle, y, middle, endY, endX, endY)
}
