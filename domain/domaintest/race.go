package domaintest

import (
	"errors"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/store"
)

// Holding runs work in a transaction, and keeps that open until the returned function is called, or the test ends.
func (w *World) Holding(work func(*store.Tx) error) (commit func()) {
	w.tb.Helper()
	held, release, committed := make(chan error), make(chan struct{}), make(chan error, 1)
	go func() {
		_, err := store.Write(w.tb.Context(), w.Store, w.Person, func(tx *store.Tx) (bool, error) {
			workErr := work(tx)
			// A statement without a result waits to be sent with the next one that has one.
			_, sendErr := tx.OutboxLastID(w.tb.Context())
			held <- errors.Join(workErr, sendErr)
			select {
			case <-release:
			case <-w.tb.Context().Done():
			}
			return true, nil
		})
		committed <- err
	}()
	require.NoError(w.tb, <-held)
	return func() {
		close(release)
		require.NoError(w.tb, <-committed)
	}
}

// Start runs work in the background, and returns the channel that its error comes on.
func Start(work func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	return done
}
