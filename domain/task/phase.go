package task

import (
	"context"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/graph"
)

// phaseTurn is a step's turn in its task's milestone. Without turns, the last two tasks of a phase could finish
// together, each see the other unfinished, and leave the next phase waiting for ever.
type phaseTurn struct {
	// decides is the task's phase if no other task keeps that from ending, and otherwise 0.
	decides domain.PhaseID
	// later holds the tasks of the phases after that one.
	later []int64
}

func takePhaseTurn(ctx context.Context, tx *store.Tx, id domain.TaskID) (phaseTurn, error) {
	workspace := tx.Actor.Workspace.ID
	phase, err := tx.MilestoneLockOfTask(ctx, workspace, int64(id))
	if db.IsMissing(err) {
		return phaseTurn{}, nil
	}
	if err != nil {
		return phaseTurn{}, err
	}
	if isHeld, err := tx.PhaseIsHeldByOthers(ctx, workspace, phase, int64(id)); isHeld || err != nil {
		return phaseTurn{}, err
	}
	later, err := tx.TaskListAfterPhase(ctx, workspace, phase)
	return phaseTurn{decides: domain.PhaseID(phase), later: later}, err
}

// PhaseFacts tells of a phase that has ended, or that has work again.
func PhaseFacts(phase domain.PhaseID, wasHeld, isHeld bool) []feed.Fact {
	switch {
	case phase == 0 || wasHeld == isHeld:
		return nil
	case isHeld:
		return []feed.Fact{{Type: feed.PhaseResumed, Subject: phase.String(), Summary: "resumed"}}
	default:
		return []feed.Fact{{Type: feed.PhaseEnded, Subject: phase.String(), Summary: "ended"}}
	}
}

// startOf returns the node that stands for a phase's start among tasks, in the graph and in SQL alike.
func startOf(phase domain.PhaseID) domain.TaskID {
	return domain.TaskID(-phase)
}

// IsPhaseStart reports whether a node of the graph stands for a phase's start, and not for a task.
func IsPhaseStart(node domain.TaskID) bool {
	return node < 0
}

// NodeName names a node of the graph, which is a task or a phase's start.
func NodeName(node domain.TaskID) string {
	if IsPhaseStart(node) {
		return "the start of " + domain.PhaseID(-node).String()
	}
	return node.String()
}

// PhaseEdges writes the order of phases as dependencies: a task waits for its phase's start,
// which waits for the previous phase's start and tasks.
func PhaseEdges(ctx context.Context, tx *store.Tx, tasks []Summary) (edges []graph.Edge, err error) {
	phases := PhasesOf(tasks)
	if len(phases) == 0 {
		return nil, nil
	}
	order, err := tx.PhaseListBeside(ctx, tx.Actor.Workspace.ID, phases)
	next := map[domain.PhaseID]domain.PhaseID{}
	for i := 1; i < len(order); i++ {
		if order[i-1].MilestoneID == order[i].MilestoneID {
			earlier, later := domain.PhaseID(order[i-1].ID), domain.PhaseID(order[i].ID)
			next[earlier] = later
			edges = append(edges, graph.Edge{Task: startOf(later), Target: startOf(earlier)})
		}
	}
	for _, task := range tasks {
		if task.Phase == nil {
			continue
		}
		edges = append(edges, graph.Edge{Task: task.ID, Target: startOf(*task.Phase)})
		if later, exists := next[*task.Phase]; exists {
			edges = append(edges, graph.Edge{Task: startOf(later), Target: task.ID})
		}
	}
	return edges, err
}

// PhasesOf returns the phases of some tasks, each once.
func PhasesOf(tasks []Summary) (phases []int64) {
	for _, task := range tasks {
		if task.Phase != nil {
			phases = append(phases, int64(*task.Phase))
		}
	}
	return domain.Distinct(phases)
}

// OfPhase returns a phase's tasks by id, those that its design has dropped included.
func OfPhase(ctx context.Context, tx *store.Tx, phase domain.PhaseID) ([]Summary, error) {
	rows, err := tx.TaskSummariesOfPhase(ctx, tx.Actor.Workspace.ID, int64(phase))
	return SummariesOf(tx, rows), err
}

// Outside returns the tasks that some tasks depend on, and that are not among them.
func Outside(ctx context.Context, tx *store.Tx, tasks []Summary) ([]Summary, error) {
	var own, blockers []domain.TaskID
	for _, task := range tasks {
		own, blockers = append(own, task.ID), append(blockers, task.DependsOn...)
	}
	rows, err := tx.TaskListByIDs(ctx, tx.Actor.Workspace.ID, domain.Numbers(domain.Without(domain.Distinct(blockers), own)))
	return SummariesOf(tx, rows), err
}

// OfMilestone returns a milestone's tasks in the order of its phases, less those that were cancelled.
func OfMilestone(ctx context.Context, tx *store.Tx, milestone domain.MilestoneID) ([]Summary, error) {
	rows, err := tx.TaskListOfMilestone(ctx, tx.Actor.Workspace.ID, int64(milestone))
	return SummariesOf(tx, rows), err
}
