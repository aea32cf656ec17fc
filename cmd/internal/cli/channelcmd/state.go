package channelcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
)

// State returns `sinaris state`.
func State(a *app.App) *cobra.Command {
	const opens = "sinaris state set T-12 cache --kind pending-answer --on reviewer --entry 4"
	return app.Group("state", "Keep track of what stands open in channels", opens,
		stateChange(a, app.Command("set CHANNEL KEY", "Open a state record, or change it", opens), false),
		stateChange(a, app.Command("resolve CHANNEL KEY", "Resolve a state record; no reply does", "sinaris state resolve T-12 cache"), true),
		stateList(a))
}

func stateChange(a *app.App, cmd *cobra.Command, resolves bool) *cobra.Command {
	var request channel.StateRequest
	if !resolves {
		cmd.Flags().StringVar(&request.Kind, "kind", "", "such as pending-answer (default needs-input)")
		cmd.Flags().StringVar(&request.On, "on", "", "the `NAME` of whom it waits on")
	}
	cmd.Flags().Int64Var(&request.Entry, "entry", 0, "the `SEQ` that it is about")
	jsonFlag(cmd, &request.Value, "value", "any `JSON` to keep with it")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.StateResult, error) {
		request.Key, request.Resolve = args[1], resolves
		return ops.StateSet.Call(ctx, a.Hub, args[0], request)
	}, func(p *terminal.Printer, result channel.StateResult) {
		p.Table(nil, []terminal.Row{stateRow(p, result.State)})
	})
}

func stateList(a *app.App) *cobra.Command {
	var request channel.StatesRequest
	cmd := app.Command("list [CHANNEL]", "List the open state records of one channel, or of all", "sinaris state list")
	cmd.Flags().BoolVar(&request.All, "all", false, "the resolved too")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[channel.State], error) {
		if len(args) > 0 {
			request.Channel = args[0]
		}
		return ops.StateList.Call(ctx, a.Hub, request)
	}, render.List("Nothing stands open.", []string{"CHANNEL", "STATUS", "STATE"}, stateRow))
}

func stateRow(_ *terminal.Printer, state channel.State) terminal.Row {
	return terminal.Row{state.Handle, state.Status, state.Words()}
}
