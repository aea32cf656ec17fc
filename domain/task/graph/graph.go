// Package graph decides which edges between tasks may exist: none that would leave a task waiting for itself.
//
// Parents make that more than a cycle of dependencies, so each task is two nodes:
//
//   - its start waits for its parent's start, and for the end of each dependency
//   - its end waits for its own start, and for the end of each child
//
// Work can finish exactly when this graph has no cycle.
package graph

import (
	"slices"

	"github.com/sinaris/sinaris/domain"
)

// Kind says what an edge's target is to its task.
type Kind int

// The kinds of edge.
const (
	Dependency Kind = iota
	Parent
)

// Edge makes Target a dependency or the parent of Task.
type Edge struct {
	Kind         Kind
	Task, Target domain.TaskID
}

// Refusal is an edge that cannot be added.
type Refusal struct {
	Edge Edge
	// Cycle begins and ends with one task, and each task in it waits for the next.
	// It is nil when the edge would nest tasks deeper than [domain.MaxNesting].
	Cycle []domain.TaskID
}

// Admit adds the proposed edges, in order, to a sound graph, and sorts them into those that keep it
// sound and those that do not. A task has at most one parent among all the edges.
// It takes linear time unless there are cycles, and then searches only the tasks that lie on them.
func Admit(existing, proposed []Edge) (accepted []Edge, refused []Refusal) {
	waits := newWaits(slices.Concat(existing, proposed))
	family := newFamily()
	add := func(edge Edge) {
		waits.add(edge)
		if edge.Kind == Parent {
			family.add(edge)
		}
	}
	for _, edge := range existing {
		add(edge)
	}
	for _, edge := range proposed {
		cycle := waits.cycleThrough(edge)
		if cycle != nil || (edge.Kind == Parent && family.levelsWith(edge) > domain.MaxNesting) {
			refused = append(refused, Refusal{Edge: edge, Cycle: cycle})
			continue
		}
		add(edge)
		accepted = append(accepted, edge)
	}
	return accepted, refused
}

// family is the forest of parents, with the number of levels below each task.
type family struct {
	parent map[domain.TaskID]domain.TaskID
	below  map[domain.TaskID]int
}

func newFamily() family {
	return family{parent: map[domain.TaskID]domain.TaskID{}, below: map[domain.TaskID]int{}}
}

func (f family) add(edge Edge) {
	f.parent[edge.Task] = edge.Target
	for child, parent := edge.Task, edge.Target; parent != 0; child, parent = parent, f.parent[parent] {
		f.below[parent] = max(f.below[parent], f.below[child]+1)
	}
}

// levelsWith returns the length of the longest line of descent that edge would be part of.
func (f family) levelsWith(edge Edge) int {
	levels := f.below[edge.Task] + 1
	for ancestor := edge.Target; ancestor != 0; ancestor = f.parent[ancestor] {
		levels++
	}
	return levels
}
