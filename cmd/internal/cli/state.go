package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
)

func (a *app) stateCommand() *cobra.Command {
	const opens = "sinaris state set T-12 cache --kind pending-answer --on reviewer --entry 4"
	return group("state", "Keep track of what stands open in channels", opens,
		a.stateChange(command("set CHANNEL KEY", "Open a state record, or change it", opens), false),
		a.stateChange(command("resolve CHANNEL KEY", "Resolve a state record; no reply does", "sinaris state resolve T-12 cache"), true),
		a.stateList())
}

func (a *app) stateChange(cmd *cobra.Command, resolves bool) *cobra.Command {
	var request channel.StateRequest
	if !resolves {
		cmd.Flags().StringVar(&request.Kind, "kind", "", "such as pending-answer (default needs-input)")
		cmd.Flags().StringVar(&request.On, "on", "", "the `NAME` of whom it waits on")
	}
	cmd.Flags().Int64Var(&request.Entry, "entry", 0, "the `SEQ` that it is about")
	jsonFlag(cmd, &request.Value, "value", "any `JSON` to keep with it")
	return runs(a, cmd, func(ctx context.Context, args []string) (channel.StateResult, error) {
		request.Key, request.Resolve = args[1], resolves
		return call[channel.StateResult](ctx, a, client.Post(channelPath(args[0])+"/states", request))
	}, func(p *terminal.Printer, result channel.StateResult) {
		p.Table(nil, []terminal.Row{stateRow(p, result.State)})
	})
}

func (a *app) stateList() *cobra.Command {
	var request channel.StatesRequest
	cmd := command("list [CHANNEL]", "List the open state records of one channel, or of all", "sinaris state list")
	cmd.Flags().BoolVar(&request.All, "all", false, "the resolved too")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, args []string) (domain.List[channel.State], error) {
		request.Channel = append(args, "")[0]
		return call[domain.List[channel.State]](ctx, a, client.Get("/states", request))
	}, showList("Nothing stands open.", []string{"CHANNEL", "STATUS", "STATE"}, stateRow))
}

func stateRow(_ *terminal.Printer, state channel.State) terminal.Row {
	return terminal.Row{state.Handle, state.Status, state.Words()}
}
