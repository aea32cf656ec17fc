package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/cmd/internal/search"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
)

// checkProviders finds no fault in having none, as most commands need none.
func checkProviders(ctx context.Context, env work.Env) Check {
	const name = "providers"
	if err := search.CheckEmbeddings(ctx, env); domain.CodeOf(err) == domain.NotReady {
		check := outcome(name, "", err)
		check.Status = Warning
		return check
	}
	route, err := llm.RouteFor(ctx, env.Home, llm.Preference{})
	if domain.CodeOf(err) == domain.NotReady {
		return passed(name, "none is set up, which only the commands that call a model need")
	}
	return outcome(name, strings.Join(domain.Map(route, func(p llm.Provider) string { return p.Name }), ", "), err)
}

// checkPipelines starts no server.
func checkPipelines(env work.Env) Check {
	const name = "pipelines"
	if err := pipeline.CheckNotCutOff(env); err != nil {
		return outcome(name, "", err)
	}
	library := plugin.LibraryFor(env.Home, env.Checkout.Root)
	definitions := library.Pipelines()
	problems := slices.Concat(
		domain.Map(plugin.FolderIn(env.Home.Data).List(), func(p plugin.Plugin) string { return p.Problem }),
		domain.Map(library.Specialists(), func(s pipeline.SpecialistItem) string { return s.Problem }),
		domain.Map(definitions, func(d pipeline.Definition) string { return d.Problem }),
		serverProblems(env.Home, library))
	if first := cmp.Or(problems...); first != "" {
		return Check{name, Warning, first, "mend that file, or delete it"}
	}
	return passed(name, domain.Counted(len(definitions), "pipeline"))
}

func serverProblems(home config.Home, library pipeline.Library) (problems []string) {
	servers, err := plugin.ServersFor(home)
	if err != nil {
		return []string{err.Error()}
	}
	for _, server := range servers.Names() {
		for _, granted := range servers[server].Specialists {
			if _, err := library.Specialist(granted); domain.CodeOf(err) == domain.NotFound {
				problems = append(problems, "the MCP server "+server+" is granted to no one: "+err.Error())
			}
		}
	}
	return problems
}
