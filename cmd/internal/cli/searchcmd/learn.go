package searchcmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/search"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

// Learn returns `sinaris learn`.
func Learn(a *app.App) *cobra.Command {
	var request search.LearnRequest
	cmd := app.Command("learn", `Index this checkout for search, and say what it is made of

The index stays on this machine, in your cache. It leaves out what git ignores, binaries, generated files, secrets and links.
With --embeddings, each file's path and the names that it defines go to that provider, as do your queries and the workspace's memories.`,
		"sinaris learn\nsinaris learn --embeddings ollama\nsinaris learn --embeddings openai --dry-run")
	providers := append(llm.Names(), search.EmbeddingsOff)
	app.ChoiceFlag(cmd, cmd.Flags(), &request.Embeddings, "embeddings", "", "from now on, also search by meaning through", providers...)
	cmd.Flags().BoolVar(&request.Rebuild, "rebuild", false, "discard the index first")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "print what would be sent for embeddings, and send nothing")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (search.LearnResult, error) {
		return search.Learn(ctx, a.Env, request)
	}, showLearnt)
}

func showLearnt(p *terminal.Printer, r search.LearnResult) {
	if e := r.Embeddings; e != nil && e.Texts != nil {
		for _, text := range e.Texts {
			p.Block("", text+"\n")
		}
		p.Line("These %s would go to %s at %s. Nothing was sent.", domain.Counted(len(e.Texts), "text"), e.Model, e.Address)
		return
	}
	p.Line("The index has %s, %s, %s and %s. This run read %s.", p.In(terminal.Strong, domain.Counted(r.Files, "file")),
		domain.Counted(r.Symbols, "symbol"), domain.Counted(r.Imports, "import"), domain.Counted(r.Commits, "commit"), domain.Counted(r.Read, "file"))
	listed := func(items []string) string { return cmp.Or(strings.Join(items, ", "), "-") }
	shares := func(all []index.Share) string {
		return listed(domain.Map(all, func(s index.Share) string { return fmt.Sprintf("%s (%d)", s.Name, s.Files) }))
	}
	skipped := domain.Map(slices.Sorted(maps.Keys(r.Skipped)), func(reason string) string { return fmt.Sprint(r.Skipped[reason], " ", reason) })
	embeddings := search.EmbeddingsOff
	if e := r.Embeddings; e != nil {
		embeddings = fmt.Sprintf("%s at %s; %s and %s were new to it", e.Model, e.Address, domain.Counted(e.Files, "file"), domain.Counted(e.Memories, "memory"))
	}
	p.Table(nil, []terminal.Row{
		render.Field(p, "languages", shares(r.Languages)), render.Field(p, "frameworks", listed(r.Frameworks)), render.Field(p, "tests", listed(r.TestCommands)),
		render.Field(p, "layout", shares(r.Layout)), render.Field(p, "left out", listed(skipped)), render.Field(p, "embeddings", embeddings),
	})
	render.Next(p, "sinaris search WORDS")
}
