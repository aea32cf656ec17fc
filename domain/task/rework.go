package task

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/graph"
)

// Rework is what saving a design would do to its phase's tasks. It is made, checked and applied
// under the exclusive graph lock, with the phase already stored in its new place.
type Rework struct {
	phase domain.PhaseID
	// tasks holds the phase's present tasks, and then its new ones.
	tasks []*reworked
	// around holds the tasks of the milestones whose order may have changed.
	around []int64
}

// reworked is one task before and after.
type reworked struct {
	id       domain.TaskID
	key      string
	isNew    bool
	attempts int32
	before   taskState
	after    taskState
}

type taskState struct {
	designed
	status Status
	// design is nil for a task that is not in the design.
	design *designed
	// knownText is set while the task is flagged.
	knownText *string
}

// PlanRework matches a design's tasks with a phase's by key. milestones are the phase's, old and new.
func PlanRework(ctx context.Context, tx *store.Tx, phase domain.PhaseID, designs []Design, milestones ...domain.MilestoneID) (*Rework, error) {
	r := &Rework{phase: phase}
	if err := r.loadTasks(ctx, tx); err != nil {
		return nil, err
	}
	byKey, err := r.addNewTasks(ctx, tx, designs)
	if err != nil {
		return nil, err
	}
	next := map[string]*designed{}
	for _, design := range designs {
		next[design.Key] = design.resolved(byKey)
	}
	for _, task := range r.tasks {
		task.after = task.before.under(next[task.key])
	}
	r.around, err = tx.TaskListOfMilestones(ctx, tx.Actor.Workspace.ID, domain.Numbers(milestones))
	return r, err
}

func (r *Rework) loadTasks(ctx context.Context, tx *store.Tx) error {
	// The locks keep a claim from landing on a task that was read as open.
	if _, err := tx.TaskLockOfPhase(ctx, tx.Actor.Workspace.ID, int64(r.phase)); err != nil {
		return err
	}
	rows, err := tx.TaskListOfPhase(ctx, tx.Actor.Workspace.ID, int64(r.phase))
	for _, row := range rows {
		task := Task{Summary: summaryOf(tx, row.TaskSummary), Body: row.Body, Paths: row.Paths}
		if err := json.Unmarshal(row.Criteria, &task.Criteria); err != nil {
			return err
		}
		state := taskState{designed: designedOf(task), status: task.Status, knownText: row.KnownText}
		if row.Design != nil {
			if err := json.Unmarshal(row.Design, &state.design); err != nil {
				return err
			}
		}
		r.tasks = append(r.tasks, &reworked{id: task.ID, key: task.Key, attempts: task.Attempt, before: state})
	}
	return err
}

// addNewTasks numbers the tasks whose keys the phase has not had before, and returns the id of every key.
func (r *Rework) addNewTasks(ctx context.Context, tx *store.Tx, designs []Design) (map[string]domain.TaskID, error) {
	byKey := map[string]domain.TaskID{}
	for _, task := range r.tasks {
		byKey[task.key] = task.id
	}
	added := slices.DeleteFunc(slices.Clone(designs), func(design Design) bool { return byKey[design.Key] != 0 })
	if len(added) > 0 {
		billing.Check(tx, billing.UnfinishedTasks)
	}
	last, err := tx.CounterAdvance(ctx, tx.Actor.Workspace.ID, counterName, int64(len(added)))
	for i, design := range added {
		byKey[design.Key] = domain.TaskID(last - int64(len(added)-1-i))
		r.tasks = append(r.tasks, &reworked{id: byKey[design.Key], key: design.Key, isNew: true, before: taskState{status: Open}})
	}
	return byKey, err
}

func (d Design) resolved(byKey map[string]domain.TaskID) *designed {
	return &designed{
		content: content{Title: d.Title, Body: d.Body, Priority: d.Priority, Criteria: d.Criteria, Paths: d.Paths, Labels: d.Labels}.tidied(),
		DependsOn: distinct(domain.Map(d.DependsOn, func(blocker Blocker) domain.TaskID {
			return max(blocker.Task, byKey[blocker.Key])
		})),
	}
}

// under is the rule for saving a design: it returns the task as it stands under the next one, which is nil if that lacks it.
func (s taskState) under(next *designed) taskState {
	before, after := s, s
	after.design = next
	switch wasDesigned := before.design != nil; {
	case next != nil && wasDesigned:
		after.designed = before.redesigned(*before.design, *next)
	case next != nil:
		after.designed = *next
		after.DependsOn = slices.Sorted(slices.Values(next.DependsOn))
		if before.status == Cancelled {
			after.status = Open
		}
	case !before.status.hasBegun():
		after.status, after.DependsOn = Cancelled, nil
	}
	if before.status.hasBegun() {
		after.knownText = new(domain.ValueOr(before.knownText, before.text()))
		if *after.knownText == after.text() {
			after.knownText = nil
		}
	}
	return after
}

func (s taskState) text() string {
	return s.content.text(s.status, s.design != nil)
}

// Obstacle is a wait that could never end.
type Obstacle struct {
	// Task is the key of the design's task that would wait. It is empty if the phase's place is at fault.
	Task string
	// Blocker is what it would wait for.
	Blocker Blocker
	// Path spells the cycle out.
	Path string
	// ByOrder says that the cycle runs through the order of phases.
	ByOrder bool
}

// Obstacles returns the dependencies that would leave a task waiting for itself.
func (r *Rework) Obstacles(ctx context.Context, tx *store.Tx) ([]Obstacle, error) {
	keys := map[domain.TaskID]string{}
	var stated []graph.Edge
	seeds := slices.Clone(r.around)
	for _, task := range r.tasks {
		keys[task.id] = task.key
		stated = append(stated, links{dependsOn: task.after.DependsOn}.edges(task.id)...)
		seeds = append(seeds, domain.Numbers(task.after.DependsOn)...)
	}
	rows, err := tx.TaskListWaits(ctx, query.TaskListWaitsParams{WorkspaceID: tx.Actor.Workspace.ID, Ends: distinct(seeds)})
	if err != nil {
		return nil, err
	}
	reached := summariesOf(tx, rows)
	kept := slices.DeleteFunc(edgesOf(reached), func(edge graph.Edge) bool { return edge.Kind == graph.Dependency && keys[edge.Task] != "" })
	for _, task := range r.tasks {
		if task.isNew && r.phase != 0 {
			reached = append(reached, Summary{ID: task.id, Phase: &r.phase})
		}
	}
	order, err := phaseEdges(ctx, tx, reached)
	if err != nil {
		return nil, err
	}
	_, refused, err := graph.Admit(graph.Strict, kept, append(order, stated...))
	return domain.Map(refused, func(refusal graph.Refusal) Obstacle { return obstacleOf(refusal, keys) }), err
}

// obstacleOf names the design's own tasks by key, since new ones have no id that anyone knows.
func obstacleOf(refusal graph.Refusal, keys map[domain.TaskID]string) Obstacle {
	obstacle := Obstacle{ByOrder: slices.ContainsFunc(refusal.Cycle, isPhaseStart)}
	obstacle.Path = describeCycle(refusal.Cycle, func(node domain.TaskID) string { return cmp.Or(keys[node], nodeName(node)) })
	if edge := refusal.Edge; !isPhaseStart(edge.Task) && !isPhaseStart(edge.Target) {
		obstacle.Task, obstacle.Blocker = keys[edge.Task], Blocker{Task: edge.Target}
		if key := keys[edge.Target]; key != "" {
			obstacle.Blocker = Blocker{Key: key}
		}
	}
	return obstacle
}
