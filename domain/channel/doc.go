// Package channel owns conversations: channels of immutable entries, in an order with no gaps.
//
// A channel is keyed by its subject, and its id is derived from that key, so everyone who talks about one subject
// meets in one channel. That of a task or a participant is there to be read before it has a row, which its first write makes.
//
// Every change, to the channel or to an entry, is itself an entry, made under the lock on the channel's row. The marks,
// states and views beside the entries only hold what those add up to. Every entry has an event in the feed, and that
// is all that waiting and [Service.Changes] follow. The package wakes no one, and calls no outside store: it only tells its
// [Observer] whom an entry is meant for.
package channel
