// Package dispatch keeps the AgentEvents that are on their way to sessions.
//
// The use case that causes an event queues its dispatch in its own transaction. From there one of three takes it: a hook
// of the session's host, the session itself, or a wake. Delivery is at least once, so whoever takes a dispatch leaves it
// delivering until the agent has surely had it, and an event keeps its id from try to try.
//
// A failed dispatch is one that no runner will try again until a person says so. A session that comes back by itself
// still gets it. A dropped one was no longer true, or no longer wanted. Who is woken, and when, is package activation's.
package dispatch
