package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
)

func (a *app) root() *cobra.Command {
	root := group("sinaris", "Track, resume and prove the work of coding agents\n\nOn its own, it says where you stand and what to do next.",
		`sinaris demo
sinaris init
sinaris task create --title "Write the first test"
sinaris task claim`)
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("Start", a.hubCommand(), a.demoCommand(), a.initCommand(), a.loginCommand(), a.importCommand(), a.doctorCommand(), a.uninstallCommand())
	section("See", a.statusCommand(), a.inboxCommand(), a.watchCommand(), a.findCommand(), a.whyCommand(), a.eventCommand(), a.trendsCommand(), a.usageCommand())
	section("Plan", a.guideCommand(), a.proposalCommand(), a.milestoneCommand(), a.phaseCommand(), a.decisionCommand())
	section("Work", a.taskCommand(), a.worktreeCommand(), a.recheckCommand(), a.evaluatorCommand(), a.approvalCommand())
	section("Sessions", a.agentCommand(), a.runnerCommand(), a.dispatchCommand(), a.recoveryCommand())
	section("Channels", a.channelCommand(), a.entryCommand(), a.unreadCommand(), a.readCommand(), a.changesCommand(), a.stateCommand(), a.participantCommand())
	section("Context", a.learnCommand(), a.searchCommand(), a.explainCommand(), a.memoryCommand())
	section("Pipelines", a.planCommand(), a.implementCommand(), a.docsCommand(), a.pipelineCommand(), a.providerCommand(), a.pluginCommand())
	section("Administer", a.workspaceCommand(), a.tokenCommand(), a.userCommand(), a.memberCommand(), a.auditCommand(), a.webhookCommand(),
		a.billingCommand(), a.exportCommand(), a.backupCommand(), a.restoreCommand())
	section("For programs", a.metaCommand(), completionCommand(), a.hookCommand(), a.keeperCommand(), a.mcpCommand())
	a.runsAlone(root)
	root.SilenceErrors, root.SilenceUsage = true, true

	flags := root.PersistentFlags()
	flags.String("server", "", "the Hub's `URL` (default: the local Hub)")
	flags.String("workspace", "", "a workspace's id or `NAME` (default: this checkout's)")
	flags.String("session", "", "act as the agent session with this id or `ALIAS`")
	choiceFlag(root, flags, new(string), "format", "f", "the output's format", textFormat, jsonFormat)

	root.SetHelpFunc(a.help(root.HelpFunc()))
	root.SetHelpCommand(helpCommand())
	root.SetHelpCommandGroupID("Start")
	if len(a.args) > 0 && (a.args[0] == cobra.ShellCompRequestCmd || a.args[0] == cobra.ShellCompNoDescRequestCmd) {
		a.completeIDs(root)
	}
	return root
}

// firstStep is where someone stands who is in no workspace yet, or has no Hub to ask.
type firstStep struct {
	Next plan.Step `json:"next"`
}

// runsAlone gives the root its work. Its --version stands in for cobra's own, which knows nothing of --format.
func (a *app) runsAlone(root *cobra.Command) {
	asksVersion := root.Flags().BoolP("version", "v", false, "show the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asksVersion {
			return answer(a, version.Current(), showVersion)
		}
		if err := a.prepare(givenIn(cmd.Flags())); err != nil {
			return err
		}
		if step, isNeeded := a.stepBeforeStatus(cmd.Context()); isNeeded {
			return answer(a, firstStep{step}, showFirstStep)
		}
		status, err := a.status(cmd.Context())
		if err != nil {
			return err
		}
		return answer(a, status, func(p *terminal.Printer, status statusResult) {
			showStatus(p, status)
			p.Line("\n%s", p.In(terminal.Faint, "`sinaris --help` lists the commands."))
		})
	}
}

func (a *app) stepBeforeStatus(ctx context.Context) (step plan.Step, isNeeded bool) {
	server, _, err := a.server(ctx)
	switch {
	case domain.CodeOf(err) == domain.HubUnreachable:
		return plan.Step{Command: "sinaris hub --detach", Reason: "No Hub is running."}, true
	case err == nil && a.settings.Workspace == "":
		return plan.Step{Command: "sinaris init", Reason: "The Hub is " + server + ", and " + a.checkout.Root + " is in no workspace."}, true
	}
	return plan.Step{}, false
}

func showFirstStep(p *terminal.Printer, first firstStep) {
	p.Line("Sinaris tracks, resumes and proves the work of coding agents.")
	p.Line("%s\n", first.Next.Reason)
	p.Table(nil, []terminal.Row{
		{"  Next", p.In(terminal.Strong, first.Next.Command)},
		{"  Or", "`sinaris demo`, to watch scripted sessions at work"},
		{"  Help", "sinaris --help"},
	})
}
