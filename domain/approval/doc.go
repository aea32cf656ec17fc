// Package approval holds an act back until enough people, of the right roles and in the right order, have approved it.
//
// Only votes are stored. Each is on one revision of one subject, and where that stands is worked out from its votes and the
// chain as it is now. So an edit voids every approval of the earlier text, and a stricter chain applies to all that is not yet done.
package approval
