// Package task owns the record of a task: its content, its edges, its status, its attempts and its readiness.
// It alone writes those tables. Its own use cases are creating, editing, showing and leaving notes, which anyone who may work
// in the workspace may do. The packages below it hold the other use cases, and call its functions inside their transactions:
//
//   - lifecycle: claiming, finishing, reviewing and every other change of status
//   - verification: runs and waivers of checks
//   - landing: the turn to land
//   - importing: backlogs from other tools
//   - rework: saving a phase's design
//   - listing and diagnosis: lists, the Board, and why a task waits
//
// # Readiness
//
// A task is ready when it is open, every dependency of it and of its ancestors is done, and every child is
// done or cancelled; when its phase, and that of each ancestor, is current; and, if the workspace requires
// a design, when it has a phase. The part that depends on other tasks is stored, as "blocked", so a claim reads one index
// entry however large the backlog. A write that can change it locks the affected rows and then recomputes
// them from statuses and edges; there are no counters to drift.
//
// # Consent
//
// An agent that would weaken a task waits for a person's consent, unless all that it takes away is its own draft: what it wrote itself,
// in a task that no one has claimed and no person has approved. Every route asks [Edit], and [Drafters] records who wrote what.
package task
