package store

import "context"

// AdvanceCounter adds steps to one of the workspace's counters, and returns its new value.
// The transaction holds the counter until it ends, so numbers have no gaps.
func (tx *Tx) AdvanceCounter(ctx context.Context, name string, steps int64) (int64, error) {
	return tx.CounterAdvance(ctx, tx.Actor.Workspace.ID, name, steps)
}

// NextNumber gives out a counter's next number, from 1.
func (tx *Tx) NextNumber(ctx context.Context, name string) (int64, error) {
	return tx.AdvanceCounter(ctx, name, 1)
}

// LockCounter has the transaction take turns with all that would draw a number from a counter.
func (tx *Tx) LockCounter(ctx context.Context, name string) error {
	_, err := tx.AdvanceCounter(ctx, name, 0)
	return err
}
