package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
)

// hostGrace is how long a host that is told to stop has, before it is killed.
const hostGrace = 3 * time.Second

// markOf returns the variable that everything started for a wake inherits. Hosts put their tools' commands outside their
// own process group, so this is how those are found when a wake is cut short.
func markOf(wake uuid.UUID) string {
	return "SINARIS_WAKE=" + wake.String()
}

// ending is why a wake came to an end other than by its host's answer.
type ending struct {
	outcome activation.Outcome
	reason  string
}

func (e ending) Error() string { return e.reason }

func endf(outcome activation.Outcome, format string, arguments ...any) error {
	return ending{outcome, fmt.Sprintf(format, arguments...)}
}

// hostRun is one wake, on this machine.
type hostRun struct {
	activation.Begun
	settings  Settings
	checkouts []Checkout
	entry     entry
	env       []string
	// work acts as the session, in no checkout yet.
	work work.Env
}

// take runs the host, if all is as it should be, and says how that went.
func (h hostRun) take(ctx context.Context) activation.Report {
	var report activation.Report
	root, folder, err := h.place(ctx)
	if err == nil {
		report, err = h.run(ctx, root, folder)
	}
	cause := err
	if ctx.Err() != nil {
		cause = context.Cause(ctx)
	}
	switch known, isKnown := errors.AsType[ending](cause); {
	case err == nil:
		report.Outcome = activation.Worked
	case isKnown:
		report.Outcome, report.Reason = known.outcome, known.reason
	case ctx.Err() != nil:
		report.Outcome, report.Reason = activation.Interrupted, "its runner was stopped"
	default:
		report.Outcome, report.Reason = activation.Failed, err.Error()
	}
	if err != nil {
		process.KillMarked(markOf(h.Wake.ID))
	}
	return report
}

// place returns the folder to run in and the root of its working tree, once it has seen that the conversation is there to resume.
func (h hostRun) place(ctx context.Context) (root, folder string, err error) {
	c := h.Conversation
	folder = c.Folder
	if folder == "" && h.Wake.Launch && len(h.checkouts) > 0 {
		folder = h.checkouts[0].Root
	}
	if !filepath.IsAbs(folder) {
		return "", "", endf(activation.Refused, "no folder is recorded for it")
	}
	switch root, err = Holding(h.checkouts, folder); {
	case errors.Is(err, os.ErrNotExist) && !h.Wake.Launch:
		return "", "", endf(activation.Lost, "its folder, %s, is gone", folder)
	case err != nil:
		return "", "", endf(activation.Refused, "%s", err)
	case !h.Wake.Launch && worktree.IsHandedOn(root, c.Session):
		return "", "", endf(activation.Lost, "its worktree was removed, and %s is another task's now", root)
	case h.Wake.Launch:
		folder, err = h.openWorktree(ctx, root)
		return folder, folder, err
	}
	return root, folder, h.checkConversation(ctx, folder)
}

func (h hostRun) checkConversation(ctx context.Context, folder string) error {
	c := h.Conversation
	if !hosts.IsConversationID(c.Host, c.ID) {
		return endf(activation.Lost, "%.100q is not an id that %s gives", c.ID, hosts.ProfileOf(c.Host).Name)
	}
	if info, err := os.Stat(c.Transcript); err == nil && info.Mode().IsRegular() {
		return nil
	}
	transcript, err := h.settings.openTranscript(ctx, c, folder, h.env)
	if errors.Is(err, hosts.ErrNoTranscript) {
		return endf(activation.Lost, "%s no longer has it", hosts.ProfileOf(c.Host).Name)
	}
	if err != nil {
		return err
	}
	return transcript.Close()
}

func (h hostRun) run(ctx context.Context, root, folder string) (report activation.Report, err error) {
	c, name := h.Conversation, hosts.ProfileOf(h.Conversation.Host).Name
	program, err := h.settings.program(c.Host)
	if err != nil {
		return report, endf(activation.Refused, "%s", err)
	}
	place := h.work
	place.Checkout = checkout.Find(root)
	env, err := work.EnvironIn(ctx, place)
	if err != nil {
		return report, endf(activation.Refused, "%s", err)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	limit := h.settings.TimeLimit.Duration
	ctx, stopTiming := context.WithTimeoutCause(ctx, limit, endf(activation.TimedOut, "it reached the runner's time_limit of %s", limit))
	defer stopTiming()

	var stderr head
	stdout := output{host: c.Host, heard: func(answer hosts.Answer) {
		if c.ID != "" && answer.Conversation != "" && !strings.EqualFold(answer.Conversation, c.ID) {
			stop(endf(activation.Lost, "%s answered in another conversation, %.100s", name, answer.Conversation))
		}
	}}
	run := hosts.Run{Host: c.Host, Conversation: c.ID, UsageFile: h.entry.usagePath(), Folders: h.foldersAround(root)}
	exit := process.RunInGroup(ctx, process.Command{
		Program: program, Args: run.Arguments(h.settings.Hosts[c.Host].Arguments),
		Dir: folder, Env: slices.Concat(env, run.Variables(), []string{"PWD=" + folder}),
		Stdin: strings.NewReader(dispatch.Render(h.Events, root)), Stdout: &stdout, Stderr: &stderr,
	}, hostGrace)
	stdout.endLine()

	answer := stdout.answer
	answer.ReadUsageFile(run.UsageFile)
	report = activation.Report{Folder: folder, Usage: answer.Usage}
	if hosts.IsConversationID(c.Host, answer.Conversation) {
		report.Conversation = answer.Conversation
	}
	if cause := context.Cause(ctx); cause != nil {
		return report, cause
	}
	return report, h.judge(answer, exit, cmp.Or(stderr.String(), stdout.other.String()))
}

// judge wants more than an exit status of 0: the host must have said in which conversation it answered, and reported no error.
func (h hostRun) judge(answer hosts.Answer, exit error, complaint string) error {
	host := h.Conversation.Host
	name := hosts.ProfileOf(host).Name
	switch {
	case answer.Conversation == "" && hosts.SaysUnknown(host, complaint):
		return endf(activation.Lost, "%s no longer has it", name)
	case answer.Failure() != "":
		return endf(activation.Failed, "%s: %s", name, answer.Failure())
	case exit != nil:
		return endf(activation.Failed, "%s", strings.TrimSuffix(fmt.Sprintf("%s ended with %s: %s", name, exit, complaint), ": "))
	case answer.Conversation == "":
		return endf(activation.Failed, "%s", strings.TrimSuffix(fmt.Sprintf("%s gave no answer: %s", name, complaint), ": "))
	}
	return nil
}
