// Package rework brings a phase's tasks into line with a new revision of its design. Package plan calls it to save a design.
//
// It matches tasks by key, and carries over only what changed between the two revisions, so edits made to a task itself are kept.
// A task that the design drops is cancelled, unless it has begun. A task that has begun, and whose text then changes, is flagged:
// it cannot be completed until its owner has acknowledged the difference.
package rework
