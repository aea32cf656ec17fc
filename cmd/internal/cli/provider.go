package cli

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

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

func (a *app) providerCommand() *cobra.Command {
	return group("provider", "Show the model providers that this machine can call", "sinaris provider list", a.providerList(), a.providerProfiles())
}

func (a *app) providerList() *cobra.Command {
	cmd := command("list", `List the providers in the order that they are tried, and what each lacks

It goes by your settings and variables. It calls no provider, but asks whether Ollama is there.`, "sinaris provider list")
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[providerItem], error) {
		settings, err := llm.Load(a.home, os.Getenv)
		if err != nil {
			return domain.List[providerItem]{}, err
		}
		items := domain.Map(settings.All(ctx), func(p llm.Provider) providerItem { return providerItem{p, p.Lack == "", p.Address()} })
		return domain.List[providerItem]{Items: items}, nil
	}, showList("", []string{"PROVIDER", "MODEL", "EMBEDDINGS", "STATE"}, func(p *terminal.Printer, item providerItem) terminal.Row {
		state := p.In(terminal.Faint, item.Lack)
		if item.Usable {
			state = p.In(terminal.Ready, "usable, at "+item.Address)
		}
		return terminal.Row{item.Name, cmp.Or(item.Model, "-"), cmp.Or(item.EmbeddingModel, "-"), state}
	}))
}

func (a *app) providerProfiles() *cobra.Command {
	type table struct {
		domain.List[llm.Profile]
		AreEstimates bool `json:"estimates"`
	}
	cmd := command("profiles", "Show the estimated scores by which --optimize picks a model", "sinaris provider profiles")
	return runs(a, cmd, func(context.Context, []string) (table, error) {
		settings, err := llm.Load(a.home, os.Getenv)
		if err != nil {
			return table{}, err
		}
		profiles, err := settings.Table()
		return table{domain.List[llm.Profile]{Items: profiles}, true}, err
	}, func(p *terminal.Printer, t table) {
		p.Line("# These scores are estimates, not measurements: from 1 to 10, where more is better.")
		p.Line("# To change them, put this table at the top of %s.", llm.SettingsPath(a.home))
		p.Line("profiles = [")
		for _, row := range t.Items {
			p.Line(`  { provider = "%s", model = "%s", quality = %s, speed = %s, cost = %s, privacy = %s },`,
				row.Provider, row.Model, row.Quality, row.Speed, row.Cost, row.Privacy)
		}
		p.Line("]")
	})
}

// routeFlags lets a command that calls a model choose which.
func routeFlags(cmd *cobra.Command, wish *llm.Wish) {
	choiceFlag(cmd, cmd.Flags(), &wish.Goal, "optimize", "", "pick the model that is estimated to be best for", llm.Goals()...)
	choiceFlag(cmd, cmd.Flags(), &wish.Provider, "provider", "", "use only this provider", llm.Names()...)
	cmd.Flags().StringVar(&wish.Model, "model", "", "the `NAME` of the first provider's model")
}

func (a *app) route(ctx context.Context, wish llm.Wish) ([]llm.Provider, error) {
	settings, err := llm.Load(a.home, os.Getenv)
	if err != nil {
		return nil, err
	}
	return settings.Route(ctx, wish)
}

// diagnoseProviders finds no fault in having none, as most commands need none.
func (a *app) diagnoseProviders(ctx context.Context) diagnosis {
	if _, err := a.consentedEmbedder(ctx); domain.CodeOf(err) == domain.NotReady {
		found := diagnose("providers", "", err)
		found.Status = doubtful
		return found
	}
	route, err := a.route(ctx, llm.Wish{})
	if domain.CodeOf(err) == domain.NotReady {
		return diagnose("providers", "none is set up, which only the commands that call a model need", nil)
	}
	return diagnose("providers", strings.Join(domain.Map(route, func(p llm.Provider) string { return p.Name }), ", "), err)
}
