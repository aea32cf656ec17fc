package diagnosis

import (
	"fmt"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

const childFailed = "child_failed"

// gates is what the plan has to say about some tasks.
type gates struct {
	requireDesign bool
	// awaited holds, for each of their phases, the earlier one that has not ended, or 0.
	awaited map[domain.PhaseID]domain.PhaseID
}

// walker walks outward from a blocked task, and gives each edge that holds it up once.
type walker struct {
	gates
	tasks    map[domain.TaskID]task.Summary
	children map[domain.TaskID][]task.Summary
	queue    []task.Summary
	queued   map[domain.TaskID]bool
	// listed holds the tasks whose own dependencies have been given.
	listed  map[domain.TaskID]bool
	reasons []Reason
}

// walk returns why a task waits, nearest reason first. around holds its ancestors, and every unfinished
// task that it waits for, directly or not, with their ancestors.
func walk(t task.Summary, around []task.Summary, g gates) []Reason {
	e := walker{
		gates:    g,
		tasks:    map[domain.TaskID]task.Summary{},
		children: map[domain.TaskID][]task.Summary{},
		queue:    []task.Summary{t},
		queued:   map[domain.TaskID]bool{t.ID: true},
		listed:   map[domain.TaskID]bool{},
	}
	for _, other := range around {
		e.tasks[other.ID] = other
		if other.Parent != nil && !other.Status.IsFinished() {
			e.children[*other.Parent] = append(e.children[*other.Parent], other)
		}
	}
	for i := 0; i < len(e.queue); i++ { //nolint:intrange // The queue grows as it is read.
		e.visit(e.queue[i])
	}
	return e.reasons
}

func (e *walker) visit(t task.Summary) {
	if e.requireDesign && t.Phase == nil {
		message := fmt.Sprintf("%s has no phase, and this workspace sets require_design", t.ID)
		e.reasons = append(e.reasons, Reason{Code: "design_required", Message: message, Hint: task.HowToDesign, Task: t.ID, Root: true})
	}
	if t.Dropped {
		message := fmt.Sprintf("%s has been dropped from its design", t.ID)
		e.reasons = append(e.reasons, Reason{Code: "dropped", Message: message, Hint: task.HowToBringBack(t), Task: t.ID, Root: true})
	}
	for member := t; member.ID != 0 && !e.listed[member.ID]; member = e.tasks[domain.ValueOr(member.Parent, 0)] {
		e.listed[member.ID] = true
		e.addPhase(t, domain.ValueOr(member.Phase, 0))
		for _, id := range member.DependsOn {
			if blocker, known := e.tasks[id]; known && blocker.Status != task.Done {
				code, link := dependencyReason(t, member, blocker)
				e.add(t, blocker, code, link)
			}
		}
	}
	for _, child := range e.children[t.ID] {
		code := "unfinished_child"
		if child.Status == task.Failed {
			code = childFailed
		}
		e.add(t, child, code, "waits for its child")
	}
}

// addPhase says once for each phase that it waits for an earlier one.
func (e *walker) addPhase(t task.Summary, phase domain.PhaseID) {
	if awaited := e.awaited[phase]; awaited != 0 {
		delete(e.awaited, phase)
		e.reasons = append(e.reasons, Reason{
			Code: "earlier_phase", Message: fmt.Sprintf("%s is part of %s, which starts when %s has ended", t.ID, phase, awaited),
			Hint: "sinaris why " + awaited.String(), Task: t.ID, Phase: awaited, Root: true,
		})
	}
}

// Remaining is the reason that a task gives something larger to wait.
func Remaining(t task.Summary) Reason {
	return Reason{
		Code: "task_" + string(t.Lane()), Message: fmt.Sprintf("%s %s: %s", t.ID, task.StatePhrase(t), t.Title),
		Hint: task.NextStepFor(t), Blocker: t.ID, Root: true,
	}
}

// dependencyReason names the link from a task to a blocker of member, which is the task itself or an ancestor.
func dependencyReason(t, member, blocker task.Summary) (code, link string) {
	code, link = "dependency", "waits for"
	if member.ID != t.ID {
		code, link = "ancestor_dependency", fmt.Sprintf("is part of %s, which waits for", member.ID)
	}
	if blocker.Status == task.Failed || blocker.Status == task.Cancelled {
		code = "dependency_" + string(blocker.Status)
	}
	return code, link
}

func (e *walker) add(t, blocker task.Summary, code, link string) {
	hint := task.NextStepFor(blocker)
	if code == childFailed {
		hint = fmt.Sprintf("a person should decide: `sinaris task reopen %[1]s`, or `sinaris task cancel %[1]s`", blocker.ID)
	}
	e.reasons = append(e.reasons, Reason{
		Code:    code,
		Message: fmt.Sprintf("%s %s %s, which %s", t.ID, link, blocker.ID, task.StatePhrase(blocker)),
		Hint:    hint,
		Task:    t.ID,
		Blocker: blocker.ID,
		Root:    blocker.Lane() != task.BlockedLane,
	})
	if blocker.Blocked && !e.queued[blocker.ID] {
		e.queued[blocker.ID] = true
		e.queue = append(e.queue, blocker)
	}
}
