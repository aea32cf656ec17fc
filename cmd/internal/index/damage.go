package index

import (
	"errors"
	"fmt"
	"runtime/debug"

	"go.etcd.io/bbolt"

	"github.com/sinaris/sinaris/domain"
)

// ErrDamaged is wrapped by the failure to use an index whose file is broken. [Discard] mends that.
var ErrDamaged = errors.New("the index is damaged")

// guarded turns into an error the panic or the memory fault with which the store meets a broken page.
func guarded(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	return use()
}

func damaged(cause any) error {
	refusal := domain.Errorf(domain.Invalid, "this checkout's index cannot be read: %.200v", cause).Next("run `sinaris learn --rebuild`")
	return fmt.Errorf("%w: %w", ErrDamaged, refusal)
}

func (x *Index) view(read func(*bbolt.Tx) error) error {
	return guarded(func() error { return x.db.View(read) })
}

func (x *Index) update(write func(*bbolt.Tx) error) error {
	return guarded(func() error { return x.db.Update(write) })
}
