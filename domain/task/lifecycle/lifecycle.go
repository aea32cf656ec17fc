// Package lifecycle holds the use cases that move a task from one status to another: claiming, assigning, asking,
// finishing, reviewing, releasing and cancelling. It decides who may take a step; package task makes the step.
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
// # Completion
//
// Completing needs each check to be waived, or to have last passed on the fingerprint that the completion names.
//
// # Authority
//
// Only the owner completes, fails or releases. Only a person takes a task from a session, by force or by
// cancelling it. An agent that would cancel or defer a planned task waits for a person's consent.
package lifecycle

import (
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/store"
)

// Service moves tasks from claim to done. Its methods take a task by reference: see [task.Current].
type Service struct {
	store    *store.Store
	sessions *agent.Service
}

// NewService returns the service.
func NewService(store *store.Store, sessions *agent.Service) *Service {
	return &Service{store: store, sessions: sessions}
}
