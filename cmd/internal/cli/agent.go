package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
)

func (a *app) agentCommand() *cobra.Command {
	return group("agent", "See what sessions are doing, and wake them",
		"sinaris agent list\nsinaris agent message builder --body \"Rebase first\"\nsinaris agent launch --host claude --task T-12",
		a.agentRegister(), a.agentList(), a.agentShow(), a.agentHeartbeat(), a.agentEvents(), a.agentTranscript(),
		a.agentMessage(), a.agentResume(), a.agentLaunch(), a.agentStop(), a.agentSet())
}

func (a *app) agentRegister() *cobra.Command {
	var request agent.RegisterRequest
	cmd := command("register", `Register an agent session

Then pass --session ALIAS, or set SINARIS_SESSION. Registering an alias again returns its session.
A host that names its conversation in the environment gets a session on first use, with no need for this.`,
		"sinaris agent register --alias builder\nsinaris agent register --alias reviewer --host codex --host-session 0199a6c4")
	cmd.Flags().StringVar(&request.Alias, "alias", "", "its `NAME` in the workspace: letters, digits and ._-")
	choiceFlag(cmd, cmd.Flags(), &request.Host, "host", "", "the coding tool", agent.Hosts()...)
	cmd.Flags().StringVar(&request.HostSessionID, "host-session", "", "the host's own `ID` for the conversation")
	requires(cmd, "alias")
	a.takesStdin(cmd, &request)

	return runs(a, cmd, func(ctx context.Context, _ []string) (agent.Result, error) {
		// The session that the environment names may be the very one that does not exist yet.
		a.withoutSession = true
		request.Host, request.From = cmp.Or(request.Host, a.shell.Host), cmp.Or(request.From, a.shell.Session())
		if request.HostSessionID != "" && request.Machine == "" {
			request.Machine, _ = a.home.Machine() // With none, `why` says that the session cannot be resumed.
			request.Folder = cmp.Or(request.Folder, a.checkout.Root)
		}
		return call[agent.Result](ctx, a, client.Post("/sessions", request))
	}, func(p *terminal.Printer, result agent.Result) {
		showSession(p, result)
		p.Line("")
		p.Line("Act as it with --session %[1]s, or `export SINARIS_SESSION=%[1]s`.", result.Session.Alias)
	})
}

func (a *app) agentList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List sessions: busy, idle and offline", "sinaris agent list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[agent.Session], error) {
		return call[domain.List[agent.Session]](ctx, a, client.Get("/sessions", page))
	}, showList("There are no sessions. Make one with `sinaris agent register --alias NAME`.",
		[]string{"ALIAS", "STATE", "TASK", "KIND", "HOST", "ID"},
		func(p *terminal.Printer, s agent.Session) terminal.Row {
			return terminal.Row{s.Alias, sessionState(p, s), orDash(s.Task), s.Kind, orDash(s.Host), s.ID}
		}))
}

func (a *app) agentHeartbeat() *cobra.Command {
	cmd := command("heartbeat", "Renew this session's lease\n\nEvery other command renews it too. This is for a long silence.",
		"sinaris agent heartbeat --session builder")
	return runs(a, cmd, func(ctx context.Context, _ []string) (agent.Result, error) {
		return call[agent.Result](ctx, a, client.Post("/sessions/heartbeat", nil))
	}, showSession)
}

func showSession(p *terminal.Printer, result agent.Result) {
	showSessionWith(p, result.Session, nil)
}

func showSessionWith(p *terminal.Printer, s agent.Session, more []terminal.Row) {
	p.Line("%s  %s", p.In(terminal.Strong, s.Alias), sessionState(p, s))
	rows := []terminal.Row{field(p, "id", s.ID), field(p, "task", orDash(s.Task)), field(p, "lease ends", localTime(s.LeaseExpiresAt))}
	if s.Host != nil {
		rows = append(rows, field(p, "host", *s.Host), field(p, "host session", orDash(s.HostSessionID)))
	}
	if s.Transcript != "" {
		rows = append(rows, field(p, "transcript", s.Transcript))
	}
	if s.Kind == domain.Agent {
		rows = append(rows, field(p, "auto-claim", s.AutoClaim), field(p, "shares transcript", s.SharesTranscript))
	}
	p.Table(nil, append(rows, more...))
}

func sessionState(p *terminal.Printer, s agent.Session) terminal.Styled {
	return p.In(map[agent.State]terminal.Tone{agent.Busy: terminal.Working, agent.Offline: terminal.Faint}[s.State], s.State)
}
