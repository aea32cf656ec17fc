// Package db connects the Hub to Postgres: the pool, transactions, migrations and the listener.
// The statements themselves are in package query.
//
// # Lock order
//
// A transaction takes locks in this order, skipping those it does not need:
//
//  1. the Hub's users or billing lock, or a token's row; then the graph lock of each workspace, by id:
//     exclusive to change edges, parents or the plan; shared to change a status
//  2. the workspace's log lock, to import its history; its session-names lock, to register a session;
//     or its wakes lock, to start a wake, offer work or archive it; and then its row, to change its settings
//  3. the acting session's row, or those of the sessions that work comes back to
//  4. one of the workspace's counters, other than that of decisions; then the rows of a journey's runs, by id; then the last reported content
//  5. a milestone's row, to change the status of one of its tasks
//  6. task rows, by ascending id
//  7. the workspace's paths lock, to claim a task that has paths
//  8. the counter of decisions or of approvals, and their rows; or a pipeline run's row
//  9. a participant's row, then a channel's row, and then its names, marks and subscriptions
//  10. a wake's row, and dispatch rows
//  11. the Hub's audit lock
//  12. the request's receipt
//
// Under the exclusive graph lock, counters, milestones and task rows may be taken in any order, because whoever
// else holds one of them waits for no other. The sequencer's lock is taken alone.
package db
