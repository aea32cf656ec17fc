package client

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/ops"
)

// EachPage reads a list to its end, in pages of the largest size, and hands the items of each to take.
func EachPage[T any](fetch func(domain.Page) (domain.List[T], error), take func([]T) error) error {
	page := domain.Page{Limit: domain.MaxPageSize}
	for {
		list, err := fetch(page)
		if err != nil {
			return err
		}
		if err := take(list.Items); err != nil {
			return err
		}
		if list.NextCursor == nil {
			return nil
		}
		page.Cursor = *list.NextCursor
	}
}

// Collect returns every item of a list.
func Collect[T any](fetch func(domain.Page) (domain.List[T], error)) ([]T, error) {
	var all []T
	err := EachPage(fetch, func(items []T) error {
		all = append(all, items...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// All is [Collect] for an operation that takes nothing but a page.
func All[T any](ctx context.Context, hub ops.Caller, op ops.Query[domain.Page, domain.List[T]]) ([]T, error) {
	return Collect(func(page domain.Page) (domain.List[T], error) { return op.Call(ctx, hub, page) })
}
