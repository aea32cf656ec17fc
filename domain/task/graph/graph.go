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

// Rule says which cycles are refused.
type Rule int

const (
	// Strict refuses every edge that would keep work from finishing.
	Strict Rule = iota
	// Plain refuses only what other tools do: a cycle of dependencies, a cycle of parents, and a dependency
	// on a task's own ancestor or descendant. Their backlogs hold subtler cycles, mostly among finished work.
	Plain
)

// Admit adds the proposed edges to the existing ones, in order, and sorts them into those that the rule
// accepts and those that it refuses. A task has at most one parent among all the edges.
// It takes linear time unless there are cycles, and then searches only the tasks that lie on them.
// It gives up, with an error, if those searches pass [domain.MaxCycleSearch] steps.
func Admit(rule Rule, existing, proposed []Edge) (accepted []Edge, refused []Refusal, err error) {
	waits := newWaits(rule, slices.Concat(existing, proposed))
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
		if waits.steps > domain.MaxCycleSearch {
			return nil, nil, domain.Errorf(domain.TooLarge, "these links form too many long cycles to sort out; %d were found", len(refused)).
				Next("remove the links that point back, and try again").With(domain.Details{Limit: domain.MaxCycleSearch})
		}
		cycle := waits.cycleThrough(edge)
		if cycle == nil && edge.Kind == Dependency && family.areInOneLine(edge.Task, edge.Target) {
			cycle = []domain.TaskID{edge.Task, edge.Target, edge.Task}
		}
		if cycle != nil || (edge.Kind == Parent && family.levelsWith(edge) > domain.MaxNesting) {
			refused = append(refused, Refusal{Edge: edge, Cycle: cycle})
			continue
		}
		add(edge)
		accepted = append(accepted, edge)
	}
	return accepted, refused, nil
}
