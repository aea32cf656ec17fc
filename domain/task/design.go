package task

import (
	"slices"

	"github.com/sinaris/sinaris/domain"
)

// Design is what a phase's design says of one task.
type Design struct {
	Key      string
	Title    string
	Body     string
	Priority int32
	Criteria []Criterion
	Paths    []string
	Labels   []string
	// DependsOn has been resolved by the caller.
	DependsOn []Blocker
}

// Blocker is a task that a design depends on: one of its own, by key, or any other, by id.
type Blocker struct {
	Key  string
	Task domain.TaskID
}

// designed is all of a task that a design can set. The table task_designs holds it as JSON.
type designed struct {
	content
	DependsOn []domain.TaskID `json:"depends_on"`
}

func designedOf(task Task) designed {
	return designed{content: contentOf(task), DependsOn: task.DependsOn}
}

// redesigned carries the changes between two designs of a task over to it. What the design left alone
// keeps any edit that was made to the task itself.
func (d designed) redesigned(previous, next designed) designed {
	if next.Title != previous.Title {
		d.Title = next.Title
	}
	if next.Body != previous.Body {
		d.Body = next.Body
	}
	if next.Priority != previous.Priority {
		d.Priority = next.Priority
	}
	if !slices.Equal(next.Criteria, previous.Criteria) {
		d.Criteria = next.Criteria
	}
	if !slices.Equal(next.Paths, previous.Paths) {
		d.Paths = next.Paths
	}
	d.Labels = carryOver(d.Labels, previous.Labels, next.Labels)
	d.DependsOn = carryOver(d.DependsOn, previous.DependsOn, next.DependsOn)
	slices.Sort(d.DependsOn)
	return d
}

// carryOver makes the additions and removals between previous and next in another list.
func carryOver[T comparable](items, previous, next []T) []T {
	return distinct(append(without(items, without(previous, next)), without(next, previous)...))
}

func (d designed) changedFrom(before designed) []string {
	return append(d.content.changedFrom(before.content), links{dependsOn: d.DependsOn}.changedFrom(links{dependsOn: before.DependsOn})...)
}
