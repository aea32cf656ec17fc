// Package feed is the ordered record of what happened in each workspace.
//
// A use case calls [Record] inside its transaction, which puts the event in an outbox and takes no lock.
// After the commit a sequencer, one at a time across all Hubs, moves events in batches into the log and
// numbers them from 1, without gaps, in each workspace. A sequence would not do as a cursor: its
// numbers commit out of order.
//
// Every read first drains the outbox, so a caller sees its own writes. Followers are woken by NOTIFY,
// but always read from their own cursor, and also on a timer; a lost notification only delays them.
package feed
