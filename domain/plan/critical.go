package plan

import (
	"cmp"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// chain is the heaviest run of dependencies that ends at one task.
type chain struct {
	// unfinished weighs more than length, which decides only between chains with as much left to do.
	unfinished, length int
	last               domain.TaskID
	before             *chain
}

func compareChains(a, b *chain) int {
	return cmp.Or(cmp.Compare(a.unfinished, b.unfinished), cmp.Compare(a.length, b.length))
}

// criticalPath returns the chain that bounds how soon a phase can end, however many agents work on it.
// A task outside the phase can only begin one. It is empty if the heaviest chain is a single task with no links.
func criticalPath(own, outside []task.Summary) []domain.TaskID {
	tasks := map[domain.TaskID]task.Summary{}
	for _, t := range outside {
		t.DependsOn = nil
		tasks[t.ID] = t
	}
	for _, t := range own {
		tasks[t.ID] = t
	}

	chains := map[domain.TaskID]*chain{}
	var heaviestTo func(ids []domain.TaskID) *chain
	heaviestTo = func(ids []domain.TaskID) *chain {
		heaviest := &chain{}
		for _, id := range ids {
			t := tasks[id]
			if t.Status == task.Cancelled {
				continue
			}
			if chains[id] == nil {
				before := heaviestTo(t.DependsOn)
				chains[id] = &chain{unfinished: before.unfinished, length: before.length + 1, last: id, before: before}
				if t.Status.HoldsPhase() {
					chains[id].unfinished++
				}
			}
			if compareChains(chains[id], heaviest) > 0 {
				heaviest = chains[id]
			}
		}
		return heaviest
	}

	path := []domain.TaskID{}
	if heaviest := heaviestTo(domain.Map(own, func(t task.Summary) domain.TaskID { return t.ID })); heaviest.length > 1 {
		for link := heaviest; link.length > 0; link = link.before {
			path = append(path, link.last)
		}
	}
	slices.Reverse(path)
	return path
}
