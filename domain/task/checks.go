package task

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// Assurance is how far a task's checks bear out that it is done.
type Assurance string

// A task is unproved if it has no check or one that never ran, and broken if one failed when it last ran.
// Failing those, it is weak if a doubt weakens a proof, even when another check is waived.
const (
	Proved   Assurance = "proved"
	Weak     Assurance = "weak"
	Waived   Assurance = "waived"
	Unproved Assurance = "unproved"
	Broken   Assurance = "broken"
)

// State returns a task's status in words, with how far it is proved, as in "done, unproved".
func (s Summary) State() string {
	if s.Proof == "" {
		return s.Status.Words()
	}
	return s.Status.Words() + ", " + string(s.Proof)
}

// AwaitsPerson reports whether the task is in review with a doubt that holds it, so that no agent may review it.
func (s Summary) AwaitsPerson() bool {
	return s.Status == InReview && s.Doubts.AreHolding()
}

// Commands returns each check of some criteria once.
func Commands(criteria []Criterion) []string {
	return domain.Without(domain.Distinct(domain.Map(criteria, func(criterion Criterion) string { return criterion.Check })), []string{""})
}

// ChecksOf returns a task's checks, with the proof that counts for each.
func ChecksOf(ctx context.Context, tx *store.Tx, task Task) (proof.Checks, error) {
	checks, err := proof.Load(ctx, tx, map[domain.TaskID][]string{task.ID: Commands(task.Criteria)})
	return checks[task.ID], err
}
