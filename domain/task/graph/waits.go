package graph

import (
	"slices"

	"github.com/sinaris/sinaris/domain"
)

// node is 2n for the start of the nth task, and 2n+1 for its end.
type node = int

// arc says that one node waits for another.
type arc struct{ from, to node }

// waits is the waits-for graph. It keeps only the arcs that could ever lie on a cycle.
type waits struct {
	rule      Rule
	tasks     []domain.TaskID
	position  map[domain.TaskID]int
	component []int
	forward   [][]node
	backward  [][]node
	// steps counts the arcs that searches have followed.
	steps int
}

// newWaits returns a graph with no edges yet, to which any of the possible ones may be added.
func newWaits(rule Rule, possible []Edge) *waits {
	w := &waits{rule: rule, position: map[domain.TaskID]int{}}
	var arcs []arc
	for _, edge := range possible {
		arcs = append(arcs, w.arcsOf(edge)...)
	}
	ownArcs := make([]arc, len(w.tasks))
	for n := range ownArcs {
		ownArcs[n] = arc{from: 2*n + 1, to: 2 * n}
	}

	nodes := 2 * len(w.tasks)
	w.component = components(nodes, append(arcs, ownArcs...))
	w.forward, w.backward = make([][]node, nodes), make([][]node, nodes)
	for _, own := range ownArcs {
		w.link(own)
	}
	return w
}

func (w *waits) start(task domain.TaskID) node {
	if _, known := w.position[task]; !known {
		w.position[task] = len(w.tasks)
		w.tasks = append(w.tasks, task)
	}
	return 2 * w.position[task]
}

func (w *waits) end(task domain.TaskID) node {
	return w.start(task) + 1
}

func (w *waits) arcsOf(edge Edge) []arc {
	switch {
	// The plain rule keeps dependencies among the ends and parents among the starts, so no cycle mixes the two.
	case w.rule == Plain && edge.Kind == Dependency:
		return []arc{{w.end(edge.Task), w.end(edge.Target)}}
	case w.rule == Plain:
		return []arc{{w.start(edge.Task), w.start(edge.Target)}}
	case edge.Kind == Dependency:
		return []arc{{w.start(edge.Task), w.end(edge.Target)}}
	default:
		return []arc{{w.start(edge.Task), w.start(edge.Target)}, {w.end(edge.Target), w.end(edge.Task)}}
	}
}

func (w *waits) add(edge Edge) {
	for _, a := range w.arcsOf(edge) {
		w.link(a)
	}
}

func (w *waits) link(a arc) {
	if w.component[a.from] == w.component[a.to] {
		w.forward[a.from] = append(w.forward[a.from], a.to)
		w.backward[a.to] = append(w.backward[a.to], a.from)
	}
}

// cycleThrough returns the cycle that edge would close, or nil.
//
// A parent's two arcs are tried one at a time. A cycle through both would need the parent's start
// to reach its own end, which is a cycle already.
func (w *waits) cycleThrough(edge Edge) []domain.TaskID {
	if edge.Task == edge.Target {
		return []domain.TaskID{edge.Task, edge.Task}
	}
	for _, a := range w.arcsOf(edge) {
		if w.component[a.from] != w.component[a.to] {
			continue
		}
		if back := w.path(a.to, a.from); back != nil {
			nodes := append([]node{a.from}, back...)
			return slices.Compact(domain.Map(nodes, func(n node) domain.TaskID { return w.tasks[n/2] }))
		}
	}
	return nil
}

// path searches from both ends in turn, so it stops as soon as the smaller side runs out.
// That keeps a long chain linear in whichever order its edges arrive.
func (w *waits) path(from, to node) []node {
	ahead, behind := newSearch(w.forward, from), newSearch(w.backward, to)
	for near, far := ahead, behind; len(near.queue) > 0; near, far = far, near {
		w.steps += 1 + len(near.neighbours[near.queue[0]])
		if meeting, met := near.step(far); met {
			path := ahead.trail(meeting)
			slices.Reverse(path)
			return append(path, behind.trail(meeting)[1:]...)
		}
	}
	return nil
}

// search is a breadth-first search that advances one node at a time.
type search struct {
	neighbours [][]node
	cameFrom   map[node]node
	queue      []node
}

func newSearch(neighbours [][]node, origin node) *search {
	return &search{neighbours: neighbours, cameFrom: map[node]node{origin: origin}, queue: []node{origin}}
}

func (s *search) step(other *search) (meeting node, met bool) {
	current := s.queue[0]
	s.queue = s.queue[1:]
	for _, next := range s.neighbours[current] {
		if _, seen := s.cameFrom[next]; seen {
			continue
		}
		s.cameFrom[next] = current
		if _, met := other.cameFrom[next]; met {
			return next, true
		}
		s.queue = append(s.queue, next)
	}
	return 0, false
}

// trail returns the way back from n to the origin.
func (s *search) trail(n node) []node {
	trail := []node{n}
	for ; s.cameFrom[n] != n; n = s.cameFrom[n] {
		trail = append(trail, s.cameFrom[n])
	}
	return trail
}
