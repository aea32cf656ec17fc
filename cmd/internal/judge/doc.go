// Package judge finds out how much passing checks show, by running them on other content than the author's. It needs no Hub.
//
// A check runs in the author's own tree first, and a failure there ends it. Then it runs in clean copies, as far as the change calls for:
//
//	Result       Does it pass with only what git would carry, and the set-up?
//	WithoutWork  The base, with the result's tests. Would it pass without the work?
//	OldTests     The result, with the base's tests put back. Does it pass only because tests were changed?
//	Base         Was it failing to begin with?
//
// Package split says what is a test and what is work, and findings.go has the rules that turn those runs into doubts.
//
// # Failures that may be chance
//
// A failure that would hold a task is run a second time. Two runs go side by side only if both have the same work, so neither can pass by the other's;
// and since they may get in each other's way, one that fails there is run again alone. A failed set-up is no finding, but in Result.
package judge
