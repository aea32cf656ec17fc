package task

import (
	"fmt"

	"github.com/sinaris/sinaris/domain"
)

const childFailed = "child_failed"

// gates is what the plan has to say about some tasks.
type gates struct {
	requireDesign bool
	// awaited holds, for each of their phases, the earlier one that has not ended, or 0.
	awaited map[domain.PhaseID]domain.PhaseID
}

// explainer walks outward from a blocked task, and gives each edge that holds it up once.
type explainer struct {
	gates
	tasks    map[domain.TaskID]Summary
	children map[domain.TaskID][]Summary
	queue    []Summary
	queued   map[domain.TaskID]bool
	// listed holds the tasks whose own dependencies have been given.
	listed  map[domain.TaskID]bool
	reasons []Reason
}

// explain returns why a task waits, nearest reason first. around holds its ancestors, and every unfinished
// task that it waits for, directly or not, with their ancestors.
func explain(task Summary, around []Summary, g gates) []Reason {
	e := explainer{
		gates:    g,
		tasks:    map[domain.TaskID]Summary{},
		children: map[domain.TaskID][]Summary{},
		queue:    []Summary{task},
		queued:   map[domain.TaskID]bool{task.ID: true},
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

func (e *explainer) visit(task Summary) {
	if e.requireDesign && task.Phase == nil {
		message := fmt.Sprintf("%s has no phase, and this workspace sets require_design", task.ID)
		e.reasons = append(e.reasons, Reason{Code: "design_required", Message: message, Hint: howToDesign, Task: task.ID, Root: true})
	}
	if task.Dropped {
		message := fmt.Sprintf("%s has been dropped from its design", task.ID)
		e.reasons = append(e.reasons, Reason{Code: "dropped", Message: message, Hint: howToBringBack(task), Task: task.ID, Root: true})
	}
	for member := task; member.ID != 0 && !e.listed[member.ID]; member = e.tasks[domain.ValueOr(member.Parent, 0)] {
		e.listed[member.ID] = true
		e.addPhase(task, domain.ValueOr(member.Phase, 0))
		for _, id := range member.DependsOn {
			if blocker, known := e.tasks[id]; known && blocker.Status != Done {
				code, link := dependencyReason(task, member, blocker)
				e.add(task, blocker, code, link)
			}
		}
	}
	for _, child := range e.children[task.ID] {
		code := "unfinished_child"
		if child.Status == Failed {
			code = childFailed
		}
		e.add(task, child, code, "waits for its child")
	}
}

// addPhase says once for each phase that it waits for an earlier one.
func (e *explainer) addPhase(task Summary, phase domain.PhaseID) {
	if awaited := e.awaited[phase]; awaited != 0 {
		delete(e.awaited, phase)
		e.reasons = append(e.reasons, Reason{
			Code: "earlier_phase", Message: fmt.Sprintf("%s is part of %s, which starts when %s has ended", task.ID, phase, awaited),
			Hint: "sinaris why " + awaited.String(), Task: task.ID, Phase: awaited, Root: true,
		})
	}
}

// Remaining is the reason that a task gives something larger to wait.
func Remaining(task Summary) Reason {
	return Reason{
		Code: "task_" + string(task.Lane()), Message: fmt.Sprintf("%s %s: %s", task.ID, stateOf(task), task.Title),
		Hint: nextStepFor(task), Blocker: task.ID, Root: true,
	}
}

// dependencyReason names the link from a task to a blocker of member, which is the task itself or an ancestor.
func dependencyReason(task, member, blocker Summary) (code, link string) {
	code, link = "dependency", "waits for"
	if member.ID != task.ID {
		code, link = "ancestor_dependency", fmt.Sprintf("is part of %s, which waits for", member.ID)
	}
	if blocker.Status == Failed || blocker.Status == Cancelled {
		code = "dependency_" + string(blocker.Status)
	}
	return code, link
}

func (e *explainer) add(task, blocker Summary, code, link string) {
	hint := nextStepFor(blocker)
	if code == childFailed {
		hint = fmt.Sprintf("a person should decide: `sinaris task reopen %[1]s`, or `sinaris task cancel %[1]s`", blocker.ID)
	}
	e.reasons = append(e.reasons, Reason{
		Code:    code,
		Message: fmt.Sprintf("%s %s %s, which %s", task.ID, link, blocker.ID, stateOf(blocker)),
		Hint:    hint,
		Task:    task.ID,
		Blocker: blocker.ID,
		Root:    blocker.Lane() != BlockedLane,
	})
	if blocker.Blocked && !e.queued[blocker.ID] {
		e.queued[blocker.ID] = true
		e.queue = append(e.queue, blocker)
	}
}

// stateOf completes the sentence "It …".
func stateOf(task Summary) string {
	switch {
	case task.Ready:
		return "is ready to claim"
	case task.Status == Waiting:
		return "waits for a decision"
	case task.Status == InReview:
		return "is in review"
	case task.ReservedFor != "":
		return "is reserved for " + task.ReservedFor
	case task.Owner != nil:
		return "is in progress with " + *task.OwnerAlias
	case task.Status == InProgress:
		return "is in progress with no owner"
	case task.Status == Open:
		return "is blocked"
	case task.Status == Failed:
		return "failed"
	case task.Status == Cancelled:
		return "was cancelled"
	default:
		return "is " + task.Status.Words()
	}
}

// nextStepFor says what would move a task on.
func nextStepFor(task Summary) string {
	switch {
	case task.Ready, task.Status == InProgress && task.Owner == nil:
		return "sinaris task claim " + task.ID.String()
	case task.Status == Waiting:
		return fmt.Sprintf("a person answers in the Hub, or with `sinaris task decision-resume %s --answer ANSWER`", task.ID)
	case task.Status == InReview:
		return fmt.Sprintf("a reviewer runs `sinaris task approve %[1]s` or `sinaris task request-changes %[1]s`", task.ID)
	case task.ReservedFor != "":
		return "wait for that session's next claim, or for the reservation to lapse"
	case task.Owner != nil:
		return "wait for it; if it is stuck, " + howToForce(task.ID)
	case task.Dropped:
		return howToBringBack(task) + "; or else remove the dependency on it"
	case task.Status == Failed, task.Status == Cancelled:
		return fmt.Sprintf("a person should decide: `sinaris task reopen %[1]s`, or have what waits for it go on without it: "+
			"`sinaris task update ID --remove-depends-on %[1]s`", task.ID)
	case task.Status.Allows(Reopen):
		return "sinaris task reopen " + task.ID.String()
	default:
		return "sinaris why " + task.ID.String()
	}
}
