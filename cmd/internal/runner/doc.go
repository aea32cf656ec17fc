// Package runner resumes the sessions of this machine when their Hub has something for them.
//
// It is a client like any other, and trusts the Hub with nothing that could run here. The Hub names a session, and gives the
// events for its prompt. The program and its permissions come from the user's own settings, and the folder must lie
// in a checkout where the user has run init.
//
// Each wake is noted in a journal before it begins, and stays there until the Hub has its report. So whatever dies,
// some runner later ends what is left of it and reports it, once. Runners of one home share that journal and their slots.
package runner
