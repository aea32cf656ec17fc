package rework

import (
	"cmp"
	"context"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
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
	// milestones are as [Plan] was given them.
	milestones []domain.MilestoneID
	// isApproved says that a person stands behind the design as it will be, so that none of it is an agent's draft.
	isApproved bool
}

// reworked is one task before and after.
type reworked struct {
	id    domain.TaskID
	key   string
	isNew bool
	// edit is what happens to the content of a task that is not new.
	edit   task.Edit
	before taskState
	after  taskState
}

type taskState struct {
	designed
	status task.Status
	// design is nil for a task that is not in the design.
	design *designed
	// knownText is set while the task is flagged.
	knownText *string
}

// Plan matches a design's tasks with a phase's by key. milestones are the phase's, old and new.
func Plan(ctx context.Context, tx *store.Tx, phase domain.PhaseID, designs []Design, milestones ...domain.MilestoneID) (*Rework, error) {
	r := &Rework{phase: phase, milestones: milestones, isApproved: tx.Actor.Kind == domain.Person}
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
	for _, t := range r.tasks {
		t.after = t.before.afterDesign(next[t.key])
		t.edit.After = t.after.Content
	}
	r.around, err = tx.TaskListOfMilestones(ctx, tx.Actor.Workspace.ID, domain.Numbers(milestones))
	return r, err
}

func (r *Rework) loadTasks(ctx context.Context, tx *store.Tx) error {
	// The locks keep a claim from landing on a task that was read as open.
	ids, err := tx.TaskLockOfPhase(ctx, tx.Actor.Workspace.ID, int64(r.phase))
	if err != nil {
		return err
	}
	tasks, err := task.LoadAll(ctx, tx, ids)
	if err != nil {
		return err
	}
	// Both lists are by id, and the graph lock keeps tasks from joining the phase between them.
	designs, err := tx.TaskDesignListOfPhase(ctx, tx.Actor.Workspace.ID, int64(r.phase))
	if err != nil {
		return err
	}
	drafters, err := task.DraftersOf(ctx, tx, domain.TaskIDs(ids)...)
	if err != nil {
		return err
	}
	for i, t := range tasks {
		state := taskState{designed: designedOf(t), status: t.Status, knownText: designs[i].KnownText}
		if err := task.Decode(designs[i].Design, &state.design); err != nil {
			return err
		}
		edit := task.Edit{Task: t.ID, Before: state.Content, Drafters: drafters[t.ID], Writer: task.DrafterOf(tx.Actor), IsFixed: t.HasBeenTaken()}
		r.tasks = append(r.tasks, &reworked{id: t.ID, key: t.Key, edit: edit, before: state})
	}
	return nil
}

// addNewTasks numbers the tasks whose keys the phase has not had before, and returns the id of every key.
func (r *Rework) addNewTasks(ctx context.Context, tx *store.Tx, designs []Design) (map[string]domain.TaskID, error) {
	byKey := map[string]domain.TaskID{}
	for _, t := range r.tasks {
		byKey[t.key] = t.id
	}
	added := slices.DeleteFunc(slices.Clone(designs), func(design Design) bool { return byKey[design.Key] != 0 })
	last, err := task.TakeNumbers(ctx, tx, len(added))
	for i, design := range added {
		byKey[design.Key] = last - domain.TaskID(len(added)-1-i)
		r.tasks = append(r.tasks, &reworked{id: byKey[design.Key], key: design.Key, isNew: true, before: taskState{status: task.Open}})
	}
	return byKey, err
}

func (d Design) resolved(byKey map[string]domain.TaskID) *designed {
	return &designed{
		Content: d.Tidied(),
		DependsOn: domain.Distinct(domain.Map(d.DependsOn, func(blocker Blocker) domain.TaskID {
			return max(blocker.Task, byKey[blocker.Key])
		})),
	}
}

// afterDesign is the rule for saving a design: it returns the task as it stands under the next one, which is nil if that lacks it.
func (s taskState) afterDesign(next *designed) taskState {
	before, after := s, s
	after.design = next
	switch wasDesigned := before.design != nil; {
	case next != nil && wasDesigned:
		after.designed = before.redesigned(*before.design, *next)
	case next != nil:
		after.designed = *next
		after.DependsOn = slices.Sorted(slices.Values(next.DependsOn))
		if before.status == task.Cancelled {
			after.status = task.Open
		}
	case !before.status.HasBegun():
		after.status, after.DependsOn = task.Cancelled, nil
	}
	if before.status.HasBegun() {
		after.knownText = new(domain.ValueOr(before.knownText, before.text()))
		if *after.knownText == after.text() {
			after.knownText = nil
		}
	}
	return after
}

func (s taskState) text() string {
	return s.Text(s.status, s.design != nil)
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
	for _, t := range r.tasks {
		keys[t.id] = t.key
		stated = append(stated, task.Links{DependsOn: t.after.DependsOn}.Edges(t.id)...)
		seeds = append(seeds, domain.Numbers(t.after.DependsOn)...)
	}
	rows, err := tx.TaskListWaits(ctx, query.TaskListWaitsParams{WorkspaceID: tx.Actor.Workspace.ID, Ends: domain.Distinct(seeds)})
	if err != nil {
		return nil, err
	}
	reached := task.SummariesOf(tx, rows)
	kept := slices.DeleteFunc(task.EdgesOf(reached), func(edge graph.Edge) bool { return edge.Kind == graph.Dependency && keys[edge.Task] != "" })
	for _, t := range r.tasks {
		if t.isNew && r.phase != 0 {
			reached = append(reached, task.Summary{ID: t.id, Phase: &r.phase})
		}
	}
	order, err := task.PhaseEdges(ctx, tx, reached)
	if err != nil {
		return nil, err
	}
	_, refused, err := graph.Admit(graph.Strict, kept, append(order, stated...))
	return domain.Map(refused, func(refusal graph.Refusal) Obstacle { return obstacleOf(refusal, keys) }), err
}

// obstacleOf names the design's own tasks by key, since new ones have no id that anyone knows.
func obstacleOf(refusal graph.Refusal, keys map[domain.TaskID]string) Obstacle {
	obstacle := Obstacle{ByOrder: slices.ContainsFunc(refusal.Cycle, task.IsPhaseStart)}
	obstacle.Path = task.DescribeCycle(refusal.Cycle, func(node domain.TaskID) string { return cmp.Or(keys[node], task.NodeName(node)) })
	if edge := refusal.Edge; !task.IsPhaseStart(edge.Task) && !task.IsPhaseStart(edge.Target) {
		obstacle.Task, obstacle.Blocker = keys[edge.Task], Blocker{Task: edge.Target}
		if key := keys[edge.Target]; key != "" {
			obstacle.Blocker = Blocker{Key: key}
		}
	}
	return obstacle
}
