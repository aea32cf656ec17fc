// Package hub starts, finds and stops the Hub that belongs to a user's home.
//
// A running Hub holds a lock on hub.lock. The kernel drops it when the process ends, however that happens,
// and names the process that holds it, so nothing here trusts a pid or an address that a crash left behind.
// Once the Hub takes requests it writes its address to hub.json.
package hub
