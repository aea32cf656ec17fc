// Package agentcmd is the commands on agent sessions, their dispatches and the runner that wakes them.
package agentcmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Agent returns `sinaris agent`.
func Agent(a *app.App) *cobra.Command {
	return app.Group("agent", "See what sessions are doing, and wake them",
		"sinaris agent list\nsinaris agent message builder --body \"Rebase first\"\nsinaris agent launch --host claude --task T-12",
		agentRegister(a), agentList(a), agentShow(a), agentHeartbeat(a), agentEvents(a), agentTranscript(a),
		agentMessage(a), agentResume(a), agentLaunch(a), agentStop(a), agentSet(a))
}

func agentRegister(a *app.App) *cobra.Command {
	var request agent.RegisterRequest
	cmd := app.Command("register", `Register an agent session

Then pass --session ALIAS, or set SINARIS_SESSION. Registering an alias again returns its session.
A host that names its conversation in the environment gets a session on first use, with no need for this.`,
		"sinaris agent register --alias builder\nsinaris agent register --alias reviewer --host codex --host-session 0199a6c4")
	cmd.Flags().StringVar(&request.Alias, "alias", "", "its `NAME` in the workspace: letters, digits and ._-")
	app.ChoiceFlag(cmd, cmd.Flags(), &request.Host, "host", "", "the coding tool", agent.Hosts()...)
	cmd.Flags().StringVar(&request.HostSessionID, "host-session", "", "the host's own `ID` for the conversation")
	app.Requires(cmd, "alias")
	a.TakesStdin(cmd, &request)

	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (agent.Result, error) {
		request.Host, request.From = cmp.Or(request.Host, a.Shell.Host), cmp.Or(request.From, a.Shell.Session())
		if request.HostSessionID != "" && request.Machine == "" {
			request.Machine, _ = a.Home.Machine() // With none, `why` says that the session cannot be resumed.
			request.Folder = cmp.Or(request.Folder, a.Checkout.Root)
		}
		// The session that the environment names may be the very one that does not exist yet.
		return ops.AgentRegister.Call(ctx, a.Hub.WithoutSession(), request)
	}, func(p *terminal.Printer, result agent.Result) {
		showSession(p, result)
		p.Line("")
		p.Line("Act as it with --session %[1]s, or `export SINARIS_SESSION=%[1]s`.", result.Session.Alias)
	})
}

func agentList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List sessions: busy, idle and offline", "sinaris agent list")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[agent.Session], error) {
		return ops.AgentList.Call(ctx, a.Hub, page)
	}, render.List("There are no sessions. Make one with `sinaris agent register --alias NAME`.",
		[]string{"ALIAS", "STATE", "TASK", "KIND", "HOST", "ID"},
		func(p *terminal.Printer, s agent.Session) terminal.Row {
			return terminal.Row{s.Alias, sessionState(p, s), render.OrDash(s.Task), s.Kind, render.OrDash(s.Host), s.ID}
		}))
}

func agentHeartbeat(a *app.App) *cobra.Command {
	cmd := app.Command("heartbeat", "Renew this session's lease\n\nEvery other command renews it too. This is for a long silence.",
		"sinaris agent heartbeat --session builder")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (agent.Result, error) {
		return ops.AgentHeartbeat.Call(ctx, a.Hub)
	}, showSession)
}

func showSession(p *terminal.Printer, result agent.Result) {
	showSessionWith(p, result.Session, nil)
}

func showSessionWith(p *terminal.Printer, s agent.Session, more []terminal.Row) {
	p.Line("%s  %s", p.In(terminal.Strong, s.Alias), sessionState(p, s))
	rows := []terminal.Row{
		render.Field(p, "id", s.ID), render.Field(p, "task", render.OrDash(s.Task)), render.Field(p, "lease ends", render.Time(s.LeaseExpiresAt)),
	}
	if s.Host != nil {
		rows = append(rows, render.Field(p, "host", *s.Host), render.Field(p, "host session", render.OrDash(s.HostSessionID)))
	}
	if s.Transcript != "" {
		rows = append(rows, render.Field(p, "transcript", s.Transcript))
	}
	if s.Kind == domain.Agent {
		rows = append(rows, render.Field(p, "auto-claim", s.AutoClaim), render.Field(p, "shares transcript", s.SharesTranscript))
	}
	p.Table(nil, append(rows, more...))
}

func sessionState(p *terminal.Printer, s agent.Session) terminal.Styled {
	return p.In(map[agent.State]terminal.Tone{agent.Busy: terminal.Working, agent.Offline: terminal.Faint}[s.State], s.State)
}
