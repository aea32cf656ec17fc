package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/rework"
)

const dependencyFix = "name a task of this design by its key, another design's as phase-key/task-key, or any task by its id"

// dependency is one that a design states. The zero blocker stands for the task itself.
type dependency struct {
	task    string
	blocker rework.Blocker
}

// resolveDependencies returns the design's tasks, with each dependency that resolves.
func (g *designGate) resolveDependencies(ctx context.Context, tx *store.Tx) ([]rework.Design, error) {
	g.places = map[dependency]document.Place{}
	for _, t := range g.Tasks {
		g.places[dependency{task: t.Key}] = t.Place
	}
	designs := make([]rework.Design, len(g.Tasks))
	for i, t := range g.Tasks {
		designs[i] = t.Design
		for _, reference := range t.References {
			blocker, err := g.resolve(ctx, tx, reference.Text)
			if err == nil {
				designs[i].DependsOn = append(designs[i].DependsOn, blocker)
				g.places[dependency{t.Key, blocker}] = reference.Place
			}
			if err := g.AddRefusal(reference.Place, "unknown_dependency", err); err != nil {
				return nil, err
			}
		}
	}
	return designs, nil
}

// resolve prefers the design's own keys, then an id, then the keys of other designs.
func (g *designGate) resolve(ctx context.Context, tx *store.Tx, reference string) (rework.Blocker, error) {
	key := domain.Key(reference)
	phase, rest, hasPhase := strings.Cut(reference, "/")
	isOwn := hasPhase && slices.Contains([]string{g.Key, domain.Key(g.phase.String())}, domain.Key(phase))
	if isOwn {
		key = domain.Key(rest)
	}
	unknown := domain.Errorf(domain.NotFound, "there is no task %.100q to depend on", reference).Next(dependencyFix)
	switch {
	case g.has(key) && (isOwn || !hasPhase):
		return rework.Blocker{Key: key}, nil
	case readsAsID(key) && slices.ContainsFunc(g.Tasks, func(t document.Task) bool { return readsAsID(t.Key) }):
		return rework.Blocker{}, unknown.Next("this design's own keys read as ids, so name a task of another as phase-key/task-key")
	}

	match, err := task.FindForDesign(ctx, tx, reference)
	switch {
	case domain.CodeOf(err) == domain.NotFound:
		return rework.Blocker{}, unknown
	case err != nil:
		return rework.Blocker{}, err
	case match.Phase == nil:
	case *match.Phase == g.phase && g.has(match.Key):
		return rework.Blocker{Key: match.Key}, nil
	case *match.Phase == g.phase || (match.Dropped && match.Status != task.Done):
		unknown.Message = fmt.Sprintf("the task %.100q has been dropped from its design", reference)
		return rework.Blocker{}, unknown.Next("remove the dependency, or bring that task back")
	}
	return rework.Blocker{Task: match.ID}, nil
}

func readsAsID(key string) bool {
	return domain.ParseID[domain.TaskID](key) != 0
}

func (g *designGate) has(key string) bool {
	_, has := g.places[dependency{task: key}]
	return has
}

func (g *designGate) addObstacle(obstacle rework.Obstacle) {
	at := cmp.Or(g.places[dependency{obstacle.Task, obstacle.Blocker}], g.places[dependency{task: obstacle.Task}], g.OrderAt)
	if obstacle.ByOrder {
		g.Add(at, "phase_order", "the order of phases makes this impossible, since each of these waits for the next: "+obstacle.Path,
			"remove the dependency, move a task to another design, or set `order:` so that the phase which is needed runs first")
		return
	}
	g.Add(at, "dependency_cycle", "a task would wait for itself: "+obstacle.Path, "remove one dependency of that path")
}
