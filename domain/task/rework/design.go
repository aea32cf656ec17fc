package rework

import (
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// Design is what a phase's design says of one task.
type Design struct {
	task.Content
	Key string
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
	task.Content
	DependsOn []domain.TaskID `json:"depends_on"`
}

func designedOf(t task.Task) designed {
	return designed{Content: task.ContentOf(t), DependsOn: t.DependsOn}
}

// redesigned carries the changes between two designs of a task over to it. What the design left alone
// keeps any edit that was made to the task itself.
func (d designed) redesigned(previous, next designed) designed {
	d.Content = d.WithChanges(previous.Content, next.Content)
	d.DependsOn = task.CarryOver(d.DependsOn, previous.DependsOn, next.DependsOn)
	slices.Sort(d.DependsOn)
	return d
}

func (d designed) changedFrom(before designed) []string {
	links, linksBefore := task.Links{DependsOn: d.DependsOn}, task.Links{DependsOn: before.DependsOn}
	return append(d.ChangedFrom(before.Content), links.ChangedFrom(linksBefore)...)
}
