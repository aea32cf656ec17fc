package work

import (
	"context"
	"log/slog"
)

// Unattended is the [Frontend] of work that no one watches. Only the end of its context stops it.
type Unattended struct {
	Log *slog.Logger
}

// Warn logs the warning.
func (u Unattended) Warn(warning string) { u.Log.Warn(warning) }

// ShowCheck shows nothing.
func (Unattended) ShowCheck(string) {}

// NewProgress shows nothing.
func (Unattended) NewProgress() Progress { return noProgress{} }

// Confirm answers no.
func (Unattended) Confirm(string, ...string) bool { return false }

// Interruptible catches no signal.
func (Unattended) Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithCancel(ctx)
}

type noProgress struct{}

func (noProgress) Counting(string) func(int64) func(int) {
	return func(int64) func(int) { return func(int) {} }
}

func (noProgress) Clear() {}
