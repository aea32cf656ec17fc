// Package planpage shows the plan: its overview, guide, proposals, milestones, phases and decisions.
package planpage
