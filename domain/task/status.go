package task

import (
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// Status is where a task stands. Ready and blocked are derived, and are not statuses.
type Status string

// The statuses of the public contract.
const (
	Open       Status = "open"
	Deferred   Status = "deferred"
	InProgress Status = "in_progress"
	Waiting    Status = "waiting"
	InReview   Status = "in_review"
	Done       Status = "done"
	Failed     Status = "failed"
	Cancelled  Status = "cancelled"
)

// Statuses returns every status.
func Statuses() []Status {
	return []Status{Open, Deferred, InProgress, Waiting, InReview, Done, Failed, Cancelled}
}

// IsFinished reports whether a task of this status no longer holds up its parent.
func (s Status) IsFinished() bool {
	return s == Done || s == Cancelled
}

// HoldsPhase reports whether a task of this status keeps its phase from ending.
func (s Status) HoldsPhase() bool {
	return !s.IsFinished() && s != Deferred
}

// HasBegun reports whether someone has worked, or is working, from what the task says.
func (s Status) HasBegun() bool {
	return s == InProgress || s == Waiting || s == InReview || s == Done
}

// Words returns the status as it reads in a sentence.
func (s Status) Words() string {
	return strings.ReplaceAll(string(s), "_", " ")
}

// Action is a change of status that someone asks for.
type Action string

// The actions, each named as its command is.
const (
	Claim    Action = "claim"
	Release  Action = "release"
	Complete Action = "complete"
	Fail     Action = "fail"
	Defer    Action = "defer"
	Cancel   Action = "cancel"
	Reopen   Action = "reopen"
	Approve  Action = "approve"
	Assign   Action = "assign"
	Continue Action = "continue"
)

// The actions that a command takes on the way, each named as it reads in a sentence.
const (
	Pause  Action = "ask about"
	Submit Action = "submit"
	Return Action = "ask for changes to"
)

// Transition is the state machine: the statuses that the action starts from, and the one that it leads to.
func (a Action) Transition() (from []Status, to Status) {
	switch a {
	case Claim, Assign, Continue:
		return []Status{Open, InProgress}, InProgress
	case Release:
		return []Status{InProgress, Waiting}, Open
	case Pause:
		return []Status{InProgress}, Waiting
	case Submit:
		return []Status{InProgress}, InReview
	case Approve:
		return []Status{InReview}, Done
	case Return:
		return []Status{InReview}, InProgress
	case Complete:
		return []Status{InProgress}, Done
	case Fail:
		return []Status{InProgress}, Failed
	case Defer:
		return []Status{Open, Failed}, Deferred
	case Cancel:
		return []Status{Open, Deferred, InProgress, Waiting, InReview, Failed}, Cancelled
	case Reopen:
		return []Status{Deferred, Done, Failed, Cancelled}, Open
	}
	return nil, ""
}

// Allows reports whether the action can start from this status. Whether the actor may take it is another matter.
func (s Status) Allows(action Action) bool {
	from, _ := action.Transition()
	return slices.Contains(from, s)
}

// CheckTransition refuses an action that cannot start from the task's status.
func CheckTransition(task Summary, action Action) error {
	if task.Status.Allows(action) {
		return nil
	}
	refusal := domain.Errorf(domain.InvalidTransition, "cannot %s %s, because it is %s", action, task.ID, task.Status.Words())
	switch _, to := action.Transition(); {
	case task.Status == Waiting, task.Status == InReview:
		return refusal.Next("%s", NextStepFor(task))
	case task.Status == to:
		return refusal.Next("there is nothing to do")
	case task.Status.Allows(Reopen):
		return refusal.Next("sinaris task reopen %s", task.ID)
	case task.Status.Allows(Release):
		return refusal.Next("sinaris task release %s", task.ID)
	default:
		return refusal.Next("sinaris task show %s", task.ID)
	}
}
