// Package plan owns what comes before tasks: the guide, proposals, decisions, milestones and phases.
//
// # Gates
//
// The guide, a proposal and a design are Markdown. Publishing one runs its gate and stores a revision, in one
// transaction with all that follows from it. A check runs that same transaction and rolls it back,
// so the two cannot disagree.
//
// # Statuses
//
// Only a proposal's rejection is stored. Every other status follows from tasks, so none can drift: a phase has
// ended when no task holds it, and the first of a milestone's phases that has not ended is current.
//
// # Locks
//
// Every write here takes the workspace's graph lock exclusively. Plans change seldom, and so they change in turn.
package plan
