package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/runner"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
)

var ofSession = under("/sessions")

func (a *app) agentMessage() *cobra.Command {
	var request activation.MessageRequest
	cmd := command("message SESSION", `Send a session a message, and wake it if it is offline

The message stands in the session's own channel, where its reply goes too.`,
		`sinaris agent message builder --body "The cache key has changed; rebase first"`)
	cmd.Flags().StringVar(&request.Body, "body", "", "the message, as Markdown")
	requires(cmd, "body")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (activation.Sent, error) {
		return call[activation.Sent](ctx, a, client.Post(ofSession(args)+"/messages", request))
	}, showSent)
}

func (a *app) agentResume() *cobra.Command {
	var request activation.ResumeRequest
	cmd := command("resume SESSION", `Ask a session to carry on from where it is

From a person, it also ends a back-off or a hold, and tries all that failed again.`, "sinaris agent resume builder")
	messageFlag(cmd, &request.Message, "what to tell it")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (activation.Sent, error) {
		return call[activation.Sent](ctx, a, client.Post(ofSession(args)+"/resume", request))
	}, showSent)
}

func showSent(p *terminal.Printer, sent activation.Sent) {
	event := sent.Dispatch.Event
	p.Line("Queued %s to %s", event.Type.Words(), p.In(terminal.Strong, event.Session.Alias))
	if len(sent.Obstacles) == 0 {
		p.Line("Its runner wakes it now.")
	}
	showObstacles(p, "It is not woken now", sent.Obstacles)
}

func showObstacles(p *terminal.Printer, title string, obstacles []activation.Obstacle) {
	heading(p, title, len(obstacles))
	for _, obstacle := range obstacles {
		p.Line("  %s", obstacle.Message)
		p.Line("    %s %s", p.In(terminal.Faint, "next:"), obstacle.Hint)
	}
}

func (a *app) agentSet() *cobra.Command {
	var request activation.SetRequest
	cmd := command("set SESSION", "Change the options of one of your sessions\n\nOnly a person turns one on.",
		"sinaris agent set builder --auto-claim=true\nsinaris agent set builder --share-transcript=false")
	optionalSwitch(cmd, &request.AutoClaim, "auto-claim", "wake it, while it is offline, when there is work that it could claim")
	optionalSwitch(cmd, &request.ShareTranscript, "share-transcript", "let other members read its transcript")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (agent.Result, error) {
		if request == (activation.SetRequest{}) {
			return agent.Result{}, usage(cmd, "no option is named")
		}
		return call[agent.Result](ctx, a, client.Request{Method: http.MethodPatch, Path: ofSession(args), Body: request})
	}, showSession)
}

func (a *app) agentStop() *cobra.Command {
	cmd := command("stop SESSION", "End the run that a runner has started, with all its children\n\nOnly a person may, and only a person wakes it again.",
		"sinaris agent stop builder")
	return runs(a, cmd, func(ctx context.Context, args []string) (activation.WakeResult, error) {
		return call[activation.WakeResult](ctx, a, client.Post(ofSession(args)+"/stop", nil))
	}, func(p *terminal.Printer, result activation.WakeResult) {
		if result.Wake.EndedAt == nil {
			p.Line("The runner of %s has been told to stop it.", p.In(terminal.Strong, result.Wake.Alias))
		} else {
			p.Line("The wake of %s is closed. Its runner is not connected, and ends what is left when it is.", p.In(terminal.Strong, result.Wake.Alias))
		}
	})
}

func (a *app) agentLaunch() *cobra.Command {
	var request activation.LaunchRequest
	cmd := command("launch", `Start a new session on a task, in a worktree of its own

Only a person may. This machine's runner starts it. A task whose session is offline is taken over, with its checkpoints and decisions.`,
		"sinaris agent launch --host claude --task T-12\nsinaris agent launch --host codex --task T-13 --alias parser -m \"Keep the old flag\"")
	choiceFlag(cmd, cmd.Flags(), &request.Host, "host", "", "the coding tool (required)", agent.Hosts()...)
	cmd.Flags().StringVar(&request.Task, "task", "", "the `TASK` to assign it")
	cmd.Flags().StringVar(&request.Alias, "alias", "", "its `NAME` (default: the host's)")
	messageFlag(cmd, &request.Message, "what to tell it")
	requires(cmd, "task")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (launched activation.Launched, err error) {
		if request.Host == "" {
			return launched, usage(cmd, "--host is missing")
		}
		// From outside any checkout, the Hub chooses among the user's runners.
		if a.isInOwnCheckout() && request.Machine == "" {
			if request.Folder, err = runner.Holding(runner.Enrolled(a.home, a.recordedServer(ctx)), a.checkout.Root); err != nil {
				return launched, domain.Errorf(domain.NotReady, "%s", err).Next("sinaris init")
			}
			if request.Machine, err = a.home.Machine(); err != nil {
				return launched, err
			}
		}
		return call[activation.Launched](ctx, a, client.Post("/sessions/launch", request))
	}, func(p *terminal.Printer, launched activation.Launched) {
		p.Line("Gave %s to the new session %s: %s", p.In(terminal.Strong, launched.Task.ID), p.In(terminal.Strong, launched.Session.Alias), launched.Task.Title)
		showObstacles(p, "It is not started yet", launched.Obstacles)
		showNext(p, "sinaris agent show "+launched.Session.Alias)
	})
}
