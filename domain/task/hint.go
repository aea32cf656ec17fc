package task

import (
	"fmt"

	"github.com/sinaris/sinaris/domain"
)

// HowToForce is the hint for a task whose owner is stuck.
func HowToForce(id domain.TaskID) string {
	return fmt.Sprintf("a maintainer can free it in the Hub or with `sinaris task release %s --force`", id)
}

// StatePhrase completes the sentence "It …".
func StatePhrase(task Summary) string {
	switch {
	case task.Ready:
		return "is ready to claim"
	case task.Status == Waiting:
		return "waits for a decision"
	case task.AwaitsPerson():
		return "is held for a person's review"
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

// NextStepFor says what would move a task on.
func NextStepFor(task Summary) string {
	switch {
	case task.Ready, task.Status == InProgress && task.Owner == nil:
		return "sinaris task claim " + task.ID.String()
	case task.Status == Waiting:
		return fmt.Sprintf("a person answers in the Hub, or with `sinaris task decision-resume %s --answer ANSWER`", task.ID)
	case task.AwaitsPerson():
		return fmt.Sprintf("a person reads `sinaris task diff %[1]s`, then runs `sinaris task approve %[1]s` or `sinaris task request-changes %[1]s`", task.ID)
	case task.Status == InReview:
		return fmt.Sprintf("a reviewer runs `sinaris task approve %[1]s` or `sinaris task request-changes %[1]s`", task.ID)
	case task.ReservedFor != "":
		return "wait for that session's next claim, or for the reservation to lapse"
	case task.Owner != nil:
		return "wait for it; if it is stuck, " + HowToForce(task.ID)
	case task.Dropped:
		return HowToBringBack(task) + "; or else remove the dependency on it"
	case task.Status == Failed, task.Status == Cancelled:
		return fmt.Sprintf("a person should decide: `sinaris task reopen %[1]s`, or have what waits for it go on without it: "+
			"`sinaris task update ID --remove-depends-on %[1]s`", task.ID)
	case task.Status.Allows(Reopen):
		return "sinaris task reopen " + task.ID.String()
	default:
		return "sinaris why " + task.ID.String()
	}
}

// HowToBringBack is the hint for a task that its design has dropped.
func HowToBringBack(task Summary) string {
	return fmt.Sprintf("if it is still wanted, put %s back into the design of %s, and save that", task.Key, task.Phase)
}
