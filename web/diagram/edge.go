package diagram

import "fmt"

// Edge is an arrow from a blocker to what waits for it.
type Edge struct {
	From, To   *Node
	IsCritical bool
}

// Link makes one node wait for another, and returns the edge between them.
func Link(blocker, node *Node) Edge {
	node.Blockers = append(node.Blockers, blocker)
	return Edge{From: blocker, To: node}
}

// Path draws an edge and its arrowhead. One that skips a column runs between two rows, where no node is.
func (e Edge) Path() string {
	x, y := e.From.X()+NodeWidth, e.From.Y()+NodeHeight/2
	endX, endY := e.To.X(), e.To.Y()+NodeHeight/2
	path := fmt.Sprintf("M%d %d", x, y)
	if e.To.column > e.From.column+1 {
		between := max(e.From.Y(), e.To.Y()-NodeHeight-rowGap) + NodeHeight + rowGap/2
		path += curve(x, y, x+columnGap, between) + fmt.Sprintf("H%d", endX-columnGap)
		x, y = endX-columnGap, between
	}
	return path + curve(x, y, endX-6, endY) + "h5m-4 -3.5l4 3.5l-4 3.5"
}

func curve(x, y, endX, endY int) string {
	middle := (x + endX) / 2
	return fmt.Sprintf("C%d %d %d %d %d %d", middle, y, middle, endY, endX, endY)
}
