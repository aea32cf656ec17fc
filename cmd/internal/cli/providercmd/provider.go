// Package providercmd is the commands on model providers, and the flags that choose one.
package providercmd

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

// providerItem is a provider as it is listed.
type providerItem struct {
	llm.Provider
	Usable  bool   `json:"usable"`
	Address string `json:"base_url,omitempty"`
}

// Provider returns `sinaris provider`.
func Provider(a *app.App) *cobra.Command {
	return app.Group("provider", "Show the model providers that this machine can call", "sinaris provider list", providerList(a), providerProfiles(a))
}

func providerList(a *app.App) *cobra.Command {
	cmd := app.Command("list", `List the providers in the order that they are tried, and what each lacks

It goes by your settings and variables. It calls no provider, but asks whether Ollama is there.`, "sinaris provider list")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[providerItem], error) {
		settings, err := llm.Load(a.Home, os.Getenv)
		if err != nil {
			return domain.List[providerItem]{}, err
		}
		items := domain.Map(settings.All(ctx), func(p llm.Provider) providerItem { return providerItem{p, p.Lack == "", p.Address()} })
		return domain.List[providerItem]{Items: items}, nil
	}, render.List("", []string{"PROVIDER", "MODEL", "EMBEDDINGS", "STATE"}, func(p *terminal.Printer, item providerItem) terminal.Row {
		state := p.In(terminal.Faint, item.Lack)
		if item.Usable {
			state = p.In(terminal.Ready, "usable, at "+item.Address)
		}
		return terminal.Row{item.Name, cmp.Or(item.Model, "-"), cmp.Or(item.EmbeddingModel, "-"), state}
	}))
}

func providerProfiles(a *app.App) *cobra.Command {
	type table struct {
		domain.List[llm.Profile]
		AreEstimates bool `json:"estimates"`
	}
	cmd := app.Command("profiles", "Show the estimated scores by which --optimize picks a model", "sinaris provider profiles")
	return app.Runs(a, cmd, func(context.Context, []string) (table, error) {
		settings, err := llm.Load(a.Home, os.Getenv)
		if err != nil {
			return table{}, err
		}
		profiles, err := settings.Table()
		return table{domain.List[llm.Profile]{Items: profiles}, true}, err
	}, func(p *terminal.Printer, t table) {
		p.Line("# These scores are estimates, not measurements: from 1 to 10, where more is better.")
		p.Line("# To change them, put this table at the top of %s.", llm.SettingsPath(a.Home))
		p.Line("profiles = [")
		for _, row := range t.Items {
			p.Line(`  { provider = "%s", model = "%s", quality = %s, speed = %s, cost = %s, privacy = %s },`,
				row.Provider, row.Model, row.Quality, row.Speed, row.Cost, row.Privacy)
		}
		p.Line("]")
	})
}

// RouteFlags lets a command that calls a model choose which.
func RouteFlags(cmd *cobra.Command, preference *llm.Preference) {
	app.ChoiceFlag(cmd, cmd.Flags(), &preference.Goal, "optimize", "", "pick the model that is estimated to be best for", llm.Goals()...)
	app.ChoiceFlag(cmd, cmd.Flags(), &preference.Provider, "provider", "", "use only this provider", llm.Names()...)
	cmd.Flags().StringVar(&preference.Model, "model", "", "the `NAME` of the first provider's model")
}
