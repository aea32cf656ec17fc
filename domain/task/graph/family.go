package graph

import "github.com/sinaris/sinaris/domain"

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

// areInOneLine reports whether one of two tasks descends from the other.
func (f family) areInOneLine(a, b domain.TaskID) bool {
	return f.descends(a, b) || f.descends(b, a)
}

func (f family) descends(task, from domain.TaskID) bool {
	for ancestor := f.parent[task]; ancestor != 0; ancestor = f.parent[ancestor] {
		if ancestor == from {
			return true
		}
	}
	return false
}
