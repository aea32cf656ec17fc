// Package cli is the command line: the tree of commands, in the sections that help shows.
//
// Each group of commands has a package below this one, which holds its flags and its printing. Package app is what they all stand on,
// and package render prints what several of them show. What a command does is an operation of package ops, or a workflow such as those of package work.
package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/agentcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/approvalcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/billingcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/channelcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/democmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/evaluatorcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/hookcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/hubcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/mcpcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/metacmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/pipelinecmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/plancmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/plugincmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/provecmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/providercmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/schema"
	"github.com/sinaris/sinaris/cmd/internal/cli/searchcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/setupcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/statuscmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/taskcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/teamcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/transfercmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/webhookcmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/workspacecmd"
	"github.com/sinaris/sinaris/cmd/internal/hook"
)

// Run carries out a command line, and returns the exit status.
func Run(ctx context.Context, args []string, streams app.Streams) int {
	a := app.New(args, streams)
	return a.Execute(ctx, tree(a))
}

// Describe returns the schema of the whole CLI.
func Describe() schema.Schema {
	a := app.New(nil, app.Streams{})
	return schema.Of(a, tree(a))
}

// command is one that stands below the root. It is built only if a command line needs it.
type command struct {
	name  string
	build func(*app.App) *cobra.Command
}

type section struct {
	title    string
	commands []command
}

func sections() []section {
	demo := func(a *app.App) *cobra.Command { return democmd.Demo(a, tree) }
	mcp := func(a *app.App) *cobra.Command { return mcpcmd.MCP(a, tree) }
	return []section{
		{"Start", []command{
			{"hub", hubcmd.Hub}, {"demo", demo}, {"prove", provecmd.Prove}, {"init", setupcmd.Init}, {"login", hubcmd.Login},
			{"import", transfercmd.Import}, {"doctor", setupcmd.Doctor}, {"uninstall", setupcmd.Uninstall},
		}},
		{"See", []command{
			{"status", statuscmd.Status}, {"inbox", statuscmd.Inbox}, {"watch", statuscmd.Watch}, {"find", statuscmd.Find}, {"why", statuscmd.Why},
			{"event", statuscmd.Event}, {"trends", statuscmd.Trends}, {"usage", agentcmd.Usage},
		}},
		{"Plan", []command{
			{"guide", plancmd.Guide}, {"proposal", plancmd.Proposal}, {"milestone", plancmd.Milestone}, {"phase", plancmd.Phase},
			{"decision", plancmd.Decision},
		}},
		{"Work", []command{
			{"task", taskcmd.Task}, {"worktree", taskcmd.Worktree}, {"recheck", taskcmd.Recheck}, {"evaluator", evaluatorcmd.Evaluator},
			{"approval", approvalcmd.Approval},
		}},
		{"Sessions", []command{
			{"agent", agentcmd.Agent}, {"runner", agentcmd.Runner}, {"dispatch", agentcmd.Dispatch}, {"recovery", agentcmd.Recovery},
		}},
		{"Channels", []command{
			{"channel", channelcmd.Channel}, {"entry", channelcmd.Entry}, {"unread", channelcmd.Unread}, {"read", channelcmd.Read},
			{"changes", channelcmd.Changes}, {"state", channelcmd.State}, {"participant", channelcmd.Participant},
		}},
		{"Context", []command{
			{"learn", searchcmd.Learn}, {"search", searchcmd.Search}, {"explain", searchcmd.Explain}, {"memory", searchcmd.Memory},
		}},
		{"Pipelines", []command{
			{"plan", pipelinecmd.Plan}, {"implement", pipelinecmd.Implement}, {"docs", pipelinecmd.Docs}, {"pipeline", pipelinecmd.Pipeline},
			{"provider", providercmd.Provider}, {"plugin", plugincmd.Plugin},
		}},
		{"Administer", []command{
			{"workspace", workspacecmd.Workspace}, {"token", teamcmd.Token}, {"user", teamcmd.User}, {"member", teamcmd.Member},
			{"audit", teamcmd.Audit}, {"webhook", webhookcmd.Webhook}, {"billing", billingcmd.Billing}, {"export", transfercmd.Export},
			{"backup", hubcmd.Backup}, {"restore", hubcmd.Restore},
		}},
		{"For programs", []command{
			{"meta", metacmd.Meta}, {"completion", metacmd.Completion}, {"hook", hookcmd.Hook}, {hook.KeeperCommand, hookcmd.Keeper}, {"mcp", mcp},
		}},
	}
}

// tree returns the root with the one command that the command line names. It has them all for `meta`, and for whatever is no command of the table,
// such as help, a shell's completion or a slip of the finger.
func tree(a *app.App) *cobra.Command {
	all, wanted := sections(), app.FirstWord(a.Args)
	isAlone := wanted != "meta" && slices.ContainsFunc(all, func(s section) bool {
		return slices.ContainsFunc(s.commands, func(c command) bool { return c.name == wanted })
	})

	root := newRoot(a)
	for _, s := range all {
		root.AddGroup(&cobra.Group{ID: s.title, Title: s.title + ":"})
		for _, c := range s.commands {
			if !isAlone || c.name == wanted {
				cmd := c.build(a)
				cmd.GroupID = s.title
				root.AddCommand(cmd)
			}
		}
	}
	if wanted == cobra.ShellCompRequestCmd || wanted == cobra.ShellCompNoDescRequestCmd {
		metacmd.CompleteIDs(a, root)
	}
	return root
}

// newRoot returns the root with its own work, and its help. Its --version stands in for cobra's, which knows nothing of --format.
func newRoot(a *app.App) *cobra.Command {
	root := app.Root()
	asksVersion := root.Flags().BoolP("version", "v", false, "show the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asksVersion {
			return metacmd.AnswerVersion(a)
		}
		if err := a.Prepare(cmd.Flags()); err != nil {
			return err
		}
		return statuscmd.Overview(cmd.Context(), a)
	}
	metacmd.AnswerHelp(a, root)
	root.SetHelpCommand(metacmd.Help())
	root.SetHelpCommandGroupID("Start")
	return root
}
