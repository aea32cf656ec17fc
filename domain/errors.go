package domain

import (
	"errors"
	"fmt"
)

// Code is the stable name of a kind of failure. Programs branch on it, and never on the message.
type Code string

// The codes of the public contract.
const (
	Usage             Code = "usage"
	Invalid           Code = "invalid"
	TooLarge          Code = "too_large"
	RateLimited       Code = "rate_limited"
	NotFound          Code = "not_found"
	Gone              Code = "gone"
	Unauthenticated   Code = "unauthenticated"
	Forbidden         Code = "forbidden"
	HubUnreachable    Code = "hub_unreachable"
	Timeout           Code = "timeout"
	Internal          Code = "internal"
	RevisionConflict  Code = "revision_conflict"
	IDConflict        Code = "id_conflict"
	InvalidTransition Code = "invalid_transition"
	DependencyCycle   Code = "dependency_cycle"
	NoReadyTask       Code = "no_ready_task"
	NotReady          Code = "not_ready"
	AlreadyClaimed    Code = "already_claimed"
	SessionBusy       Code = "session_busy"
	NotOwner          Code = "not_owner"
	ClaimLost         Code = "claim_lost"
	EvidenceRequired  Code = "evidence_required"
	ProofRequired     Code = "proof_required"
	ApprovalRequired  Code = "approval_required"
	GateFailed        Code = "gate_failed"
	AmbiguousAddress  Code = "ambiguous_address"
	UnknownAddress    Code = "unknown_address"
	BudgetExhausted   Code = "budget_exhausted"
)

// Error is a refusal that is safe to show: what went wrong, and what to do next.
type Error struct {
	Code    Code    `json:"code" doc:"The stable name of the failure."`
	Message string  `json:"message" doc:"The cause, for a person or an agent to read."`
	Hint    string  `json:"hint" doc:"The next step, often a command."`
	Details Details `json:"details"`
}

// Details are the facts of a refusal that a program may act on. Each is set only where it applies.
type Details struct {
	Field      string      `json:"field,omitempty" doc:"The input at fault."`
	Line       int         `json:"line,omitempty" doc:"The line at fault, in a file."`
	Limit      int         `json:"limit,omitempty" doc:"The limit that was passed."`
	Task       TaskID      `json:"task,omitempty" doc:"The task that stands in the way."`
	Owner      string      `json:"owner,omitempty" doc:"The id of the session that holds the task."`
	Path       []TaskID    `json:"path,omitempty" doc:"A cycle, in which each task waits for the next."`
	Revision   int32       `json:"revision,omitempty" doc:"The present revision."`
	Missing    []string    `json:"missing,omitempty" doc:"The lines that a message lacks."`
	Digest     string      `json:"digest,omitempty" doc:"Of the present revision of a document."`
	Files      []string    `json:"files,omitempty" doc:"The paths of that revision."`
	Diff       string      `json:"diff,omitempty" doc:"What differs, as a unified diff."`
	Checks     []string    `json:"checks,omitempty" doc:"The commands of the checks at fault."`
	Decision   DecisionID  `json:"decision,omitempty" doc:"The decision that a person must make."`
	Approval   ApprovalID  `json:"approval,omitempty" doc:"The request that people must approve."`
	Findings   []Finding   `json:"findings,omitempty" doc:"All that keeps a document from passing its gate."`
	Seq        int64       `json:"seq,omitempty" doc:"The entry that stands in the way."`
	Candidates []Candidate `json:"candidates,omitempty" doc:"Whom an address could mean."`
	Reasons    []Objection `json:"reasons,omitempty" doc:"All that keeps the delivery gate closed."`
}

// Objection is one thing that keeps the delivery gate closed.
type Objection struct {
	Code    string    `json:"code" doc:"Such as journey_failed, sign_off_needed or task_unfinished."`
	Message string    `json:"message"`
	Hint    string    `json:"hint"`
	Journey JourneyID `json:"journey,omitempty"`
	Run     RunID     `json:"run,omitempty"`
	Task    TaskID    `json:"task_id,omitempty"`
}

// Candidate is a participant that an address could mean.
type Candidate struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	Key  string `json:"key"`
}

// Finding is one thing to mend in a document.
type Finding struct {
	File    string `json:"file" doc:"From the checkout's root."`
	Line    int    `json:"line"`
	Code    string `json:"code" doc:"Such as missing_section or unknown_dependency."`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// Errorf returns a refusal with a formatted message.
func Errorf(code Code, format string, arguments ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, arguments...)}
}

// Next sets the refusal's next step.
func (e *Error) Next(format string, arguments ...any) *Error {
	e.Hint = fmt.Sprintf(format, arguments...)
	return e
}

// With sets the refusal's details.
func (e *Error) With(details Details) *Error {
	e.Details = details
	return e
}

func (e *Error) Error() string {
	return e.Message
}

// CodeOf returns the code of err: none for nil, and [Internal] for an error that is no refusal.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return Internal
}

// SettledMeanwhile refuses an act on something that waited for a person when it was shown, and no longer does.
func SettledMeanwhile() error {
	return Errorf(InvalidTransition, "that has been settled meanwhile").Next("Activity shows by whom")
}

// FirstProblem returns the first of some checks' results that is not nil. Every check has run by then,
// so it is only for those that look at their arguments and do nothing else.
func FirstProblem(problems ...error) error {
	for _, problem := range problems {
		if problem != nil {
			return problem
		}
	}
	return nil
}
