// Package diagnosis says why a task waits: it walks from the task to its root blockers, and gives a reason and a next step for each.
// It writes nothing.
package diagnosis
