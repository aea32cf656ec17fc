package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
)

// ending is why a wake came to an end other than by its host's answer.
type ending struct {
	outcome activation.Outcome
	reason  string
}

func (e ending) Error() string { return e.reason }

func endf(outcome activation.Outcome, format string, arguments ...any) error {
	return ending{outcome, fmt.Sprintf(format, arguments...)}
}

// turn is one wake, on this machine.
type turn struct {
	activation.Begun
	settings  Settings
	checkouts []Checkout
	page      page
	env       []string
}

// take runs the host, if all is as it should be, and says how that went.
func (t turn) take(ctx context.Context) activation.Report {
	var report activation.Report
	root, folder, err := t.place(ctx)
	if err == nil {
		report, err = t.run(ctx, root, folder)
	}
	cause := cmp.Or(context.Cause(ctx), err)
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
		endStragglers(t.Wake.ID)
	}
	return report
}

// place returns the folder to run in and the root of its working tree, once it has seen that the conversation is there to resume.
func (t turn) place(ctx context.Context) (root, folder string, err error) {
	c := t.Conversation
	if folder = c.Folder; folder == "" && t.Wake.Launch && len(t.checkouts) > 0 {
		folder = t.checkouts[0].Root
	}
	if !filepath.IsAbs(folder) {
		return "", "", endf(activation.Refused, "no folder is recorded for it")
	}
	switch root, err = Holding(t.checkouts, folder); {
	case errors.Is(err, os.ErrNotExist) && !t.Wake.Launch:
		return "", "", endf(activation.Lost, "its folder, %s, is gone", folder)
	case err != nil:
		return "", "", endf(activation.Refused, "%s", err)
	case t.Wake.Launch:
		folder, err = t.openWorktree(ctx, root)
		return folder, folder, err
	}
	return root, folder, t.checkConversation(ctx, folder)
}

func (t turn) checkConversation(ctx context.Context, folder string) error {
	c := t.Conversation
	if !hosts.IsConversationID(c.Host, c.ID) {
		return endf(activation.Lost, "%.100q is not an id that %s gives", c.ID, hosts.ProfileOf(c.Host).Name)
	}
	if info, err := os.Stat(c.Transcript); err == nil && info.Mode().IsRegular() {
		return nil
	}
	transcript, err := t.settings.openTranscript(ctx, c, folder, t.env)
	if errors.Is(err, hosts.ErrNoTranscript) {
		return endf(activation.Lost, "%s no longer has it", hosts.ProfileOf(c.Host).Name)
	}
	if err != nil {
		return err
	}
	return transcript.Close()
}

func (t turn) run(ctx context.Context, root, folder string) (report activation.Report, err error) {
	c, name := t.Conversation, hosts.ProfileOf(t.Conversation.Host).Name
	program, err := t.settings.program(c.Host)
	if err != nil {
		return report, endf(activation.Refused, "%s", err)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	limit := t.settings.TimeLimit.Duration
	ctx, stopTiming := context.WithTimeoutCause(ctx, limit, endf(activation.TimedOut, "it reached the runner's time_limit of %s", limit))
	defer stopTiming()

	var stderr head
	stdout := output{host: c.Host, heard: func(answer hosts.Answer) {
		if c.ID != "" && answer.Conversation != "" && !strings.EqualFold(answer.Conversation, c.ID) {
			stop(endf(activation.Lost, "%s answered in another conversation, %.100s", name, answer.Conversation))
		}
	}}
	run := hosts.Run{Host: c.Host, Conversation: c.ID, UsageFile: t.page.usagePath()}
	cmd := exec.CommandContext(ctx, program, run.Arguments(t.settings.Hosts[c.Host].Arguments)...)
	cmd.Dir, cmd.Env = folder, slices.Concat(t.env, []string{"PWD=" + folder})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(dispatch.Render(t.Events, root)), &stdout, &stderr
	exit := runInGroup(ctx, cmd)
	stdout.endLine()

	answer := stdout.answer
	answer.ReadUsageFile(run.UsageFile)
	report = activation.Report{Folder: folder, Usage: answer.Usage}
	if hosts.IsConversationID(c.Host, answer.Conversation) {
		report.Conversation = answer.Conversation
	}
	if errors.Is(exit, exec.ErrWaitDelay) {
		exit = nil // It ended well, and left a child behind.
	}
	return report, cmp.Or(context.Cause(ctx), t.judge(answer, exit, cmp.Or(stderr.String(), stdout.other.String())))
}

// judge wants more than an exit status of 0: the host must have said in which conversation it answered, and reported no error.
func (t turn) judge(answer hosts.Answer, exit error, complaint string) error {
	host := t.Conversation.Host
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
