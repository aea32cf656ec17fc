package statuscmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/trend"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Trends returns `sinaris trends`.
func Trends(a *app.App) *cobra.Command {
	cmd := app.Command("trends", "Show how much was done lately, where its time went, how much passed at the first try, and what it cost", "sinaris trends")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (trend.Trends, error) {
		return ops.PlanTrends.Call(ctx, a.Hub)
	}, showTrends)
}

func showTrends(p *terminal.Printer, trends trend.Trends) {
	p.Line("%s done in the last %s days", p.In(terminal.Strong, domain.Counted(trends.Total(), "task")), trend.Days)
	rows := domain.Map(trends.Time.Parts(), func(part trend.Part) terminal.Row { return render.Field(p, part.Name, part.Length()) })
	p.Table(nil, append(rows, render.Field(p, "first try", fmt.Sprintf("%d of %d with checks", trends.FirstTry, trends.Checked))))
	render.Section(p, "Cost by milestone", trends.Costs, func(_ *terminal.Printer, cost trend.Cost) terminal.Row {
		return terminal.Row{cost.Name(), fmt.Sprintf("$%.2f", cost.Dollars), domain.Counted(cost.Tokens, "token")}
	})
}
