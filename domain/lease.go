package domain

import (
	"slices"
	"time"
)

// LeaseEnd returns when a lease lapses, given the moments that started it afresh, such as a call and a reservation.
// A zero time stands for none.
func (w *Workspace) LeaseEnd(renewals ...time.Time) time.Time {
	return slices.MaxFunc(renewals, time.Time.Compare).Add(w.Lease)
}

// HasLapsed reports whether such a lease has ended by now. In SQL this rule is lease_has_lapsed, and a test holds the two together.
func (w *Workspace) HasLapsed(now time.Time, renewals ...time.Time) bool {
	return !w.LeaseEnd(renewals...).After(now)
}

// LapsedBefore returns the last argument of lease_has_lapsed: the latest renewal that has lapsed by now.
func (w *Workspace) LapsedBefore(now time.Time) time.Time {
	return now.Add(-w.Lease)
}
