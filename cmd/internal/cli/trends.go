package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/trend"
)

func (a *app) trendsCommand() *cobra.Command {
	cmd := command("trends", "Show how much was done lately, where its time went, how much passed at the first try, and what it cost", "sinaris trends")
	return runs(a, cmd, func(ctx context.Context, _ []string) (trend.Trends, error) {
		return call[trend.Trends](ctx, a, client.Get("/trends", nil))
	}, showTrends)
}

func showTrends(p *terminal.Printer, trends trend.Trends) {
	p.Line("%s done in the last %s days", p.In(terminal.Strong, domain.Counted(trends.Total(), "task")), trend.Days)
	rows := domain.Map(trends.Time.Parts(), func(part trend.Part) terminal.Row { return field(p, part.Name, part.Length()) })
	p.Table(nil, append(rows, field(p, "first try", fmt.Sprintf("%d of %d with checks", trends.FirstTry, trends.Checked))))
	showSection(p, "Cost by milestone", trends.Costs, func(_ *terminal.Printer, cost trend.Cost) terminal.Row {
		return terminal.Row{cost.Name(), fmt.Sprintf("$%.2f", cost.Dollars), domain.Counted(cost.Tokens, "token")}
	})
}
