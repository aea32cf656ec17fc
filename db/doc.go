// Package db connects the Hub to Postgres: the pool, transactions, migrations and the listener.
// The statements themselves are in package query.
//
// # Lock order
//
// A transaction takes locks in this order, skipping those it does not need:
//
//  1. the workspace's graph lock: exclusive to edit edges and parents, shared to change a status
//  2. the workspace's session-names lock, to register a session
//  3. the acting session's row
//  4. the workspace's counter row
//  5. task rows, by ascending id
//  6. a channel's row
//  7. the request's receipt
//
// Under the exclusive graph lock, task rows may be taken in any order: whoever else holds one
// holds only that one, and waits for no other. The sequencer's lock is taken alone.
package db
