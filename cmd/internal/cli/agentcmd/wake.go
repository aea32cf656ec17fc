package agentcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/handlers/ops"
)

func agentMessage(a *app.App) *cobra.Command {
	var request activation.MessageRequest
	cmd := app.Command("message SESSION", `Send a session a message, and wake it if it is offline

The message stands in the session's own channel, where its reply goes too.`,
		`sinaris agent message builder --body "The cache key has changed; rebase first"`)
	cmd.Flags().StringVar(&request.Body, "body", "", "the message, as Markdown")
	app.Requires(cmd, "body")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (activation.Sent, error) {
		return ops.AgentMessage.Call(ctx, a.Hub, args[0], request)
	}, showSent)
}

func agentResume(a *app.App) *cobra.Command {
	var request activation.ResumeRequest
	cmd := app.Command("resume SESSION", `Ask a session to carry on from where it is

From a person, it also ends a back-off or a hold, and tries all that failed again.`, "sinaris agent resume builder")
	app.MessageFlag(cmd, &request.Message, "what to tell it")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (activation.Sent, error) {
		return ops.AgentResume.Call(ctx, a.Hub, args[0], request)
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
	render.Heading(p, title, len(obstacles))
	for _, obstacle := range obstacles {
		p.Line("  %s", obstacle.Message)
		p.Line("    %s %s", p.In(terminal.Faint, "next:"), obstacle.Hint)
	}
}

func agentSet(a *app.App) *cobra.Command {
	var request activation.SetRequest
	cmd := app.Command("set SESSION", "Change the options of one of your sessions\n\nOnly a person turns one on.",
		"sinaris agent set builder --auto-claim=true\nsinaris agent set builder --share-transcript=false")
	app.OptionalSwitch(cmd, &request.AutoClaim, "auto-claim", "wake it, while it is offline, when there is work that it could claim")
	app.OptionalSwitch(cmd, &request.ShareTranscript, "share-transcript", "let other members read its transcript")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (agent.Result, error) {
		if request == (activation.SetRequest{}) {
			return agent.Result{}, app.Usage(cmd, "no option is named")
		}
		return ops.AgentSet.Call(ctx, a.Hub, args[0], request)
	}, showSession)
}

func agentStop(a *app.App) *cobra.Command {
	cmd := app.Command("stop SESSION", "End the run that a runner has started, with all its children\n\nOnly a person may, and only a person wakes it again.",
		"sinaris agent stop builder")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (activation.WakeResult, error) {
		return ops.AgentStop.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, result activation.WakeResult) {
		if result.Wake.EndedAt == nil {
			p.Line("The runner of %s has been told to stop it.", p.In(terminal.Strong, result.Wake.Alias))
		} else {
			p.Line("The wake of %s is closed. Its runner is not connected, and ends what is left when it is.", p.In(terminal.Strong, result.Wake.Alias))
		}
	})
}

func agentLaunch(a *app.App) *cobra.Command {
	var request activation.LaunchRequest
	cmd := app.Command("launch", `Start a new session on a task, in a worktree of its own

Only a person may. This machine's runner starts it. A task whose session is offline is taken over, with its checkpoints and decisions.`,
		"sinaris agent launch --host claude --task T-12\nsinaris agent launch --host codex --task T-13 --alias parser -m \"Keep the old flag\"")
	app.ChoiceFlag(cmd, cmd.Flags(), &request.Host, "host", "", "the coding tool (required)", agent.Hosts()...)
	cmd.Flags().StringVar(&request.Task, "task", "", "the `TASK` to assign it")
	cmd.Flags().StringVar(&request.Alias, "alias", "", "its `NAME` (default: the host's)")
	app.MessageFlag(cmd, &request.Message, "what to tell it")
	app.Requires(cmd, "task")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (launched activation.Launched, err error) {
		if request.Host == "" {
			return launched, app.Usage(cmd, "--host is missing")
		}
		// From outside any checkout, the Hub chooses among the user's runners.
		if a.IsOwnCheckout && request.Machine == "" {
			if request.Folder, err = setup.EnrolledFolder(ctx, a.SetupEnv()); err != nil {
				return launched, domain.Errorf(domain.NotReady, "%s", err).Next("sinaris init")
			}
			if request.Machine, err = a.Home.Machine(); err != nil {
				return launched, err
			}
		}
		return ops.AgentLaunch.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, launched activation.Launched) {
		p.Line("Gave %s to the new session %s: %s", p.In(terminal.Strong, launched.Task.ID), p.In(terminal.Strong, launched.Session.Alias), launched.Task.Title)
		showObstacles(p, "It is not started yet", launched.Obstacles)
		render.Next(p, "sinaris agent show "+launched.Session.Alias)
	})
}
