// Package task owns tasks: what they wait for, who holds them, and how they end.
//
// # Readiness
//
// A task is ready when it is open, every dependency of it and of its ancestors is done, and every child is
// done or cancelled; when its phase, and that of each ancestor, is current; and, if the workspace requires
// a design, when it has a phase. The part that depends on other tasks is stored, as "blocked", so a claim reads one index
// entry however large the backlog. A write that can change it locks the affected rows and then recomputes
// them from statuses and edges; there are no counters to drift.
//
// # Claims
//
// Each claim is an attempt, and a session has at most one running. When the owner's lease lapses nothing is
// written: the task stays in_progress and reads as ready. The owner may still finish it. Once another session
// claims it, the old attempt ends as lapsed, and its owner is told claim_lost.
//
// An attempt also ends when its owner asks for a decision or a review. The task then comes back to that session
// in a new attempt, at once if it is free and otherwise at its next claim, and is kept for it for one lease.
//
// # Proof
//
// Completing needs each check to be waived, or to have last passed on the fingerprint that the completion names.
// An agent that would drop a claimed task's check, or cancel a planned task, waits for a person's consent.
//
// # Designs
//
// Package plan saves a design through a [Rework], which matches tasks by key. A task that has begun, and whose
// text then changes, is flagged: it cannot be completed until its owner has acknowledged the difference.
//
// # Authority
//
// Only the owner completes, fails or releases. Only a person takes a task from a session, by force or by
// cancelling it. Anyone who may work in the workspace creates, edits and leaves notes.
package task
