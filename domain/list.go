package domain

import (
	"encoding/base64"
	"encoding/json"
)

// Page asks for one part of a list.
type Page struct {
	Limit  int    `query:"limit" doc:"The most items to return: 50 by default, and up to 500."`
	Cursor string `query:"cursor" doc:"The next_cursor of the previous page."`
}

// List is one page of items.
type List[T any] struct {
	Items      []T     `json:"items" nullable:"false"`
	NextCursor *string `json:"next_cursor" doc:"Pass it as the cursor to get the next page; null on the last."`
}

// Open checks the page and reads its cursor, if it has one, into position.
// It returns how many rows to fetch: one more than the page holds, which shows whether another follows.
func (p Page) Open(position any) (rows int32, err error) {
	if p.Limit < 0 || p.Limit > MaxPageSize {
		return 0, Errorf(Invalid, "the limit must be from 1 to %d", MaxPageSize).
			Next("follow next_cursor for more").With(Details{Field: "limit", Limit: MaxPageSize})
	}
	if p.Cursor != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(p.Cursor)
		if err != nil || json.Unmarshal(decoded, position) != nil {
			return 0, Errorf(Invalid, "the cursor is not one that this list gave out").
				Next("start again with no cursor").With(Details{Field: "cursor"})
		}
	}
	return int32(p.size()) + 1, nil //nolint:gosec // At most MaxPageSize.
}

func (p Page) size() int {
	if p.Limit == 0 {
		return DefaultPageSize
	}
	return p.Limit
}

// Cut makes a list of the items fetched for a page. If more follow, its cursor holds the last item's position.
func Cut[T, Position any](page Page, items []T, position func(T) Position) (List[T], error) {
	if len(items) <= page.size() {
		return List[T]{Items: items}, nil
	}
	items = items[:page.size()]
	encoded, err := json.Marshal(position(items[len(items)-1]))
	return List[T]{Items: items, NextCursor: new(base64.RawURLEncoding.EncodeToString(encoded))}, err
}
