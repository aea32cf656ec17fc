// Package diagram lays out a graph of dependencies for an SVG picture, each node to the right of all that it waits for.
package diagram

import (
	"cmp"
	"slices"
)

// The size of a node, in pixels.
const (
	NodeWidth  = 184
	NodeHeight = 48
)

const (
	columnGap, rowGap = 48, 16
	// leastLooseColumns is how many nodes with no links stand side by side, in a graph that is narrower.
	leastLooseColumns = 3
)

// Node is a box, to which [Place] gives a cell.
type Node struct {
	Blockers    []*Node
	IsCritical  bool
	column, row int
}

// X is the node's left edge.
func (n *Node) X() int { return n.column * (NodeWidth + columnGap) }

// Y is the node's top edge.
func (n *Node) Y() int { return n.row * (NodeHeight + rowGap) }

// Grid is the space that some nodes take.
type Grid struct {
	columns, rows int
}

// Width is in pixels.
func (g *Grid) Width() int { return g.columns*(NodeWidth+columnGap) - columnGap }

// Height is in pixels.
func (g *Grid) Height() int { return g.rows * (NodeHeight + rowGap) }

// Place gives each node a cell of its own. The linked ones go in columns, and the loose ones in rows below them.
func Place(linked, loose []*Node) Grid {
	var g Grid
	for _, column := range intoColumns(linked) {
		g.addColumn(column)
	}
	top, across := g.rows, max(g.columns, leastLooseColumns)
	for i, node := range loose {
		g.put(node, i%across, top+i/across)
	}
	return g
}

// intoColumns puts each node in the column after its furthest blocker's.
func intoColumns(nodes []*Node) (columns [][]*Node) {
	depths := map[*Node]int{}
	var depthOf func(*Node) int
	depthOf = func(node *Node) int {
		if _, isKnown := depths[node]; !isKnown {
			depths[node] = 0
			for _, blocker := range node.Blockers {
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

// addColumn keeps the critical path along the top, and other nodes near their blockers.
func (g *Grid) addColumn(nodes []*Node) {
	wanted := map[*Node]int{}
	for _, node := range nodes {
		for _, blocker := range node.Blockers {
			wanted[node] += blocker.row
		}
		wanted[node] /= max(len(node.Blockers), 1)
		if node.IsCritical {
			wanted[node] = -1
		}
	}
	slices.SortStableFunc(nodes, func(a, b *Node) int { return cmp.Compare(wanted[a], wanted[b]) })
	column, free := g.columns, 0
	for _, node := range nodes {
		g.put(node, column, max(free, wanted[node]))
		free = node.row + 1
	}
}

func (g *Grid) put(node *Node, column, row int) {
	node.column, node.row = column, row
	g.columns, g.rows = max(g.columns, column+1), max(g.rows, row+1)
}
