package domain

import "slices"

// Map converts each item. The result is never nil, so that JSON shows an empty list.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Distinct returns the first of each item, in order. The result is never nil.
func Distinct[T comparable](items []T) []T {
	kept := make([]T, 0, len(items))
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns the items that are not among unwanted.
func Without[T comparable](items, unwanted []T) []T {
	isUnwanted := SetOf(unwanted)
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return isUnwanted[item] })
}

// SetOf returns a map that is true for each item.
func SetOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
