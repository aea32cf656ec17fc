package task

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/graph"
)

// Everything here runs under the exclusive graph lock. Without it, two edges that are each harmless could
// close a cycle together, or an edge could be added just as its blocker completes.

// Links are the edges that belong to one task. A parent of 0 is none.
type Links struct {
	Parent    domain.TaskID
	DependsOn []domain.TaskID
}

func linksOf(task Summary) Links {
	return Links{Parent: domain.ValueOr(task.Parent, 0), DependsOn: task.DependsOn}
}

func (l Links) isEmpty() bool {
	return l.Parent == 0 && len(l.DependsOn) == 0
}

// ChangedFrom names the fields that differ from before.
func (l Links) ChangedFrom(before Links) (fields []string) {
	if l.Parent != before.Parent {
		fields = append(fields, "parent")
	}
	if !slices.Equal(l.DependsOn, before.DependsOn) {
		fields = append(fields, "depends_on")
	}
	return fields
}

// Edges returns the links as edges of the graph.
func (l Links) Edges(task domain.TaskID) (edges []graph.Edge) {
	if l.Parent != 0 {
		edges = append(edges, graph.Edge{Kind: graph.Parent, Task: task, Target: l.Parent})
	}
	for _, blocker := range l.DependsOn {
		edges = append(edges, graph.Edge{Kind: graph.Dependency, Task: task, Target: blocker})
	}
	return edges
}

// linkNew gives a task that was just created its edges.
func linkNew(ctx context.Context, tx *store.Tx, id domain.TaskID, l Links) (ReadinessChange, error) {
	// Only a parent can wait for a new task, so without one there is no cycle to look for.
	if l.Parent != 0 {
		if err := checkEdges(ctx, tx, nil, l.Edges(id)); err != nil {
			return ReadinessChange{}, err
		}
	}
	if err := AddEdges(ctx, tx, l.Edges(id)); err != nil {
		return ReadinessChange{}, err
	}
	return RefreshReadiness(ctx, tx, []int64{int64(id), int64(l.Parent)})
}

// relink replaces a task's edges.
func relink(ctx context.Context, tx *store.Tx, task Summary, l Links) (ReadinessChange, error) {
	before, after := linksOf(task).Edges(task.ID), l.Edges(task.ID)
	if err := checkEdges(ctx, tx, domain.Without(before, after), domain.Without(after, before)); err != nil {
		return ReadinessChange{}, err
	}
	affected, err := ClearEdges(ctx, tx, []int64{int64(task.ID)})
	if err != nil {
		return ReadinessChange{}, err
	}
	if err := AddEdges(ctx, tx, after); err != nil {
		return ReadinessChange{}, err
	}
	return RefreshReadiness(ctx, tx, append(affected, int64(l.Parent)))
}

func checkEdges(ctx context.Context, tx *store.Tx, removed, added []graph.Edge) error {
	reached, err := TasksBeyond(ctx, tx, added)
	if err != nil {
		return err
	}
	order, err := PhaseEdges(ctx, tx, reached)
	if err != nil {
		return err
	}
	_, refused, err := graph.Admit(graph.Strict, append(domain.Without(EdgesOf(reached), removed), order...), added)
	if err != nil || len(refused) == 0 {
		return err
	}
	if cycle := refused[0].Cycle; cycle != nil {
		return cycleRefusal(cycle)
	}
	return domain.Errorf(domain.TooLarge, "that would nest tasks more than %d levels deep", domain.MaxNesting).
		Next("choose a parent that is nearer the top").With(domain.Details{Field: "parent", Limit: domain.MaxNesting})
}

func cycleRefusal(cycle []domain.TaskID) error {
	hint := "remove one link of that path; a parent waits for its children, and they wait for its dependencies"
	if slices.ContainsFunc(cycle, IsPhaseStart) {
		hint = "a phase starts once the ones before it have ended: move a task to another design, or change a design's order"
	}
	return domain.Errorf(domain.DependencyCycle, "that would make a task wait for itself: %s", DescribeCycle(cycle, NodeName)).
		Next("%s", hint).With(domain.Details{Path: slices.DeleteFunc(cycle, IsPhaseStart)})
}

// DescribeCycle writes a cycle as a path, leaving out the middle of a very long one.
func DescribeCycle(cycle []domain.TaskID, name func(domain.TaskID) string) string {
	const shown = 20
	names := domain.Map(cycle, name)
	if skipped := len(names) - shown; skipped > 1 {
		names = slices.Replace(names, shown/2, shown/2+skipped, fmt.Sprintf("(%d more)", skipped))
	}
	return strings.Join(names, " → ")
}

// TasksBeyond returns the stored tasks that a cycle through any of the edges could pass.
func TasksBeyond(ctx context.Context, tx *store.Tx, edges []graph.Edge) ([]Summary, error) {
	params := query.TaskListWaitsParams{WorkspaceID: tx.Actor.Workspace.ID}
	for _, edge := range edges {
		if edge.Kind == graph.Parent {
			params.Starts = append(params.Starts, int64(edge.Target))
			params.Ends = append(params.Ends, int64(edge.Task))
		} else {
			params.Ends = append(params.Ends, int64(edge.Target))
		}
	}
	rows, err := tx.TaskListWaits(ctx, params)
	return SummariesOf(tx, rows), err
}

// EdgesOf returns the edges that belong to some tasks.
func EdgesOf(tasks []Summary) (edges []graph.Edge) {
	for _, task := range tasks {
		edges = append(edges, linksOf(task).Edges(task.ID)...)
	}
	return edges
}

// ClearEdges removes the edges that belong to some tasks, and returns the tasks whose readiness that may move.
func ClearEdges(ctx context.Context, tx *store.Tx, ids []int64) (affected []int64, err error) {
	workspace := tx.Actor.Workspace.ID
	if affected, err = tx.TaskLockAffected(ctx, workspace, ids, ids); err != nil {
		return nil, err
	}
	if err := ClearDependencies(ctx, tx, ids); err != nil {
		return nil, err
	}
	return affected, tx.TaskSetParents(ctx, workspace, ids, make([]int64, len(ids)))
}

// AddEdges stores edges that have been checked. The caller refreshes readiness.
func AddEdges(ctx context.Context, tx *store.Tx, edges []graph.Edge) error {
	var children, parents, dependants, blockers []int64
	for _, edge := range edges {
		if edge.Kind == graph.Parent {
			children, parents = append(children, int64(edge.Task)), append(parents, int64(edge.Target))
		} else {
			dependants, blockers = append(dependants, int64(edge.Task)), append(blockers, int64(edge.Target))
		}
	}
	if err := tx.TaskSetParents(ctx, tx.Actor.Workspace.ID, children, parents); err != nil {
		return err
	}
	return tx.DependencyAdd(ctx, tx.Actor.Workspace.ID, dependants, blockers)
}

// ClearDependencies removes the dependencies of some tasks, and leaves their parents. The caller refreshes readiness.
func ClearDependencies(ctx context.Context, tx *store.Tx, ids []int64) error {
	return tx.DependencyClear(ctx, tx.Actor.Workspace.ID, ids)
}
