// Package proof keeps the runs of checks, and judges whether they prove some content.
//
// The Hub runs nothing. A client reports each run with a fingerprint of the content that it ran on,
// and the Hub only ever compares one fingerprint with another.
package proof

import (
	"fmt"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
)

// Purpose is why a proof was recorded.
type Purpose string

// The purposes.
const (
	Verify  Purpose = "verify"
	Recheck Purpose = "recheck"
	Land    Purpose = "land"
	Waiver  Purpose = "waiver"
)

// Run is one run of a check.
type Run struct {
	Command    string `json:"command" doc:"Exactly as the task has it."`
	ExitStatus int32  `json:"exit_status"`
	TimedOut   bool   `json:"timed_out,omitempty" doc:"Whether it was killed at its time limit."`
	DurationMS int64  `json:"duration_ms,omitempty" minimum:"0"`
	Output     string `json:"output,omitempty" doc:"What it printed, with secrets taken out. The last 8 KiB are kept."`
}

// HasPassed reports whether the check holds.
func (r Run) HasPassed() bool {
	return r.ExitStatus == 0 && !r.TimedOut
}

// Outcome completes the sentence "The check …".
func (r Run) Outcome() string {
	switch {
	case r.TimedOut:
		return "timed out"
	case r.ExitStatus != 0:
		return fmt.Sprintf("exited with %d", r.ExitStatus)
	default:
		return "passed"
	}
}

// Report is some runs on the same content.
type Report struct {
	Runs        []Run   `json:"runs"`
	Fingerprint string  `json:"fingerprint" doc:"Any text that changes when the content does, taken after the runs."`
	Content     string  `json:"content,omitempty" doc:"The same for the whole checkout, where the fingerprint covers only the task's paths."`
	Commit      string  `json:"commit,omitempty" doc:"The commit that was checked out."`
	Purpose     Purpose `json:"purpose,omitempty" enum:"verify,recheck,land" doc:"verify by default."`
	Judged      bool    `json:"judged,omitempty" doc:"Whether Sinaris has also run the checks in clean copies, with and without the work."`
	Doubts      Doubts  `json:"doubts,omitempty" doc:"What those runs found."`
}

// Proof is a recorded run of a check, or a person's waiver of it.
type Proof struct {
	Run
	Passed      bool      `json:"passed" doc:"False for a waiver."`
	Waiver      string    `json:"waiver,omitempty" doc:"The reason, if this is a waiver and no run."`
	Purpose     Purpose   `json:"purpose" enum:"verify,recheck,land,waiver"`
	Commit      string    `json:"commit"`
	Fingerprint string    `json:"fingerprint"`
	Content     string    `json:"content,omitempty"`
	Doubts      Doubts    `json:"doubts,omitempty" doc:"Those of the report that it came in, and those that it took over from earlier proofs."`
	Author      string    `json:"author"`
	CreatedAt   time.Time `json:"created_at"`
}

// Check is a command of a task, and the proof that counts for it.
type Check struct {
	Command string `json:"command"`
	Proof   *Proof `json:"proof" doc:"Its waiver, or else its last run; null if it has neither."`
}

// IsWaived reports whether a person has let the check go.
func (c Check) IsWaived() bool {
	return c.Proof != nil && c.Proof.Purpose == Waiver
}

// Checks is all the checks of one task.
type Checks []Check

// Unwaived returns the commands that have to run.
func (checks Checks) Unwaived() (commands []string) {
	for _, check := range checks {
		if !check.IsWaived() {
			commands = append(commands, check.Command)
		}
	}
	return commands
}

// WithoutOutput returns the checks with none of what their runs printed.
func (checks Checks) WithoutOutput() Checks {
	return domain.Map(checks, func(check Check) Check {
		if check.Proof != nil {
			check.Proof = new(*check.Proof)
			check.Proof.Output = ""
		}
		return check
	})
}

// Of returns the check that has a command. It is the zero value if there is none.
func (checks Checks) Of(command string) Check {
	for _, check := range checks {
		if check.Command == command {
			return check
		}
	}
	return Check{}
}

// Prove is the rule behind "done": each check is waived, or last passed on the content that has this fingerprint.
func (checks Checks) Prove(task domain.TaskID, fingerprint string) error {
	return checks.require(task, func(last Proof) string {
		switch fingerprint {
		case "":
			return "passed, but no fingerprint says on what the task is being completed"
		case last.Fingerprint:
			return ""
		default:
			return "passed, but the content has changed since"
		}
	})
}

// Hold is [Checks.Prove] for whatever content each check last ran on.
func (checks Checks) Hold(task domain.TaskID) error {
	return checks.require(task, func(Proof) string { return "" })
}

// require refuses the checks that have not passed, and those whose pass doubt has something to say against.
func (checks Checks) require(task domain.TaskID, doubt func(Proof) string) error {
	var commands, faults []string
	for _, check := range checks {
		var fault string
		switch {
		case check.IsWaived():
		case check.Proof == nil:
			fault = "has not been run"
		case !check.Proof.Passed:
			fault = "last " + check.Proof.Outcome()
		default:
			fault = doubt(*check.Proof)
		}
		if fault != "" {
			commands, faults = append(commands, check.Command), append(faults, fmt.Sprintf("`%.200s` %s", domain.OneLine(check.Command), fault))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return domain.Errorf(domain.ProofRequired, "%s is not proved: %s", task, strings.Join(faults, "; ")).
		Next("run `sinaris task verify %s`; %s", task, HowToDispute(task)).With(domain.Details{Checks: commands})
}

// HowToDispute is the honest way out, which every refusal for want of proof offers.
func HowToDispute(task domain.TaskID) string {
	return fmt.Sprintf("if a check is wrong, ask a person with `sinaris task dispute %s --reason REASON`", task)
}

func (r Report) check(checks Checks) error {
	problems := []error{
		domain.CheckCount("runs", len(r.Runs), domain.MaxListLength),
		domain.RequireText("fingerprint", r.Fingerprint, domain.MaxLineLength),
		domain.CheckText("content", r.Content, domain.MaxLineLength),
		CheckCommit(r.Commit),
		r.Doubts.Check(),
	}
	if len(r.Runs) == 0 || r.Purpose == Waiver {
		problems = append(problems, domain.Errorf(domain.Invalid, "no run is reported").Next("send one for each check").With(domain.Details{Field: "runs"}))
	}
	for _, run := range r.Runs {
		problems = append(problems, checks.mustHave(run.Command))
	}
	return domain.FirstProblem(problems...)
}

func (checks Checks) mustHave(command string) error {
	if command == "" || checks.Of(command).Command == "" {
		return domain.Errorf(domain.Invalid, "the task has no check %.200q", command).
			Next("read its checks again with `sinaris task show`; they may have changed").With(domain.Details{Field: "command"})
	}
	return nil
}

// CheckCommit refuses what is neither empty nor the id of a git object, since clients hand it to git.
func CheckCommit(commit string) error {
	if len(commit) > 64 || strings.Trim(commit, "0123456789abcdef") != "" {
		return domain.Errorf(domain.Invalid, "%.100q is not the id of a commit", commit).
			Next("send what `git rev-parse HEAD` prints").With(domain.Details{Field: "commit"})
	}
	return nil
}
