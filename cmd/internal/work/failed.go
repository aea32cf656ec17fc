package work

import "github.com/sinaris/sinaris/domain"

// Failed is the refusal of a workflow that has a result all the same, such as the proofs of checks that did not pass.
type Failed[T any] struct {
	Refusal *domain.Error
	Result  T
}

func (f Failed[T]) Error() string { return f.Refusal.Error() }
func (f Failed[T]) Unwrap() error { return f.Refusal }

// Data returns the result, for a caller that only passes it on.
func (f Failed[T]) Data() any { return f.Result }

// Fail returns a [Failed].
func Fail[T any](refusal *domain.Error, result T) error {
	return Failed[T]{Refusal: refusal, Result: result}
}
