package searchcmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/search"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Memory returns `sinaris memory`.
func Memory(a *app.App) *cobra.Command {
	return app.Group("memory", "Keep what this workspace has learnt, for every session and person in it",
		"sinaris memory add \"The parser must stay free of allocations\" --file parse.go\nsinaris memory query parser",
		memoryAdd(a), memoryQuery(a), memoryList(a), memoryForget(a))
}

func memoryAdd(a *app.App) *cobra.Command {
	var request memory.AddRequest
	cmd := app.Command("add [TEXT]", `Remember something that the code does not say

It enters the work packet of each task that it bears on. Secrets are taken out of it.
If it is about some files, it is marked once they change. Adding the same text again renews it.`,
		`sinaris memory add "Run the migrations before the tests" --source T-12
sinaris memory add "The parser must stay free of allocations" --file parse.go`)
	cmd.Flags().StringVar(&request.Body, "body", "", "the `TEXT`, in place of the argument")
	cmd.Flags().StringVar(&request.Source, "source", "", "where it comes from, such as a URL (default: the task that you hold)")
	app.RepeatedFlag(cmd, "file", "", "the `PATH` of a file that it is about; repeat it for more", func(path string) {
		request.Files = append(request.Files, memory.Tie{Path: path})
	})
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (memory.Result, error) {
		if len(args) > 0 {
			if request.Body != "" {
				return memory.Result{}, app.Usage(cmd, "the text is given twice")
			}
			request.Body = args[0]
		}
		if request.Body == "" {
			return memory.Result{}, app.Usage(cmd, "TEXT is missing")
		}
		return search.Remember(ctx, a.Env, request)
	}, func(p *terminal.Printer, result memory.Result) { showMemory(p, result.Memory) })
}

func memoryQuery(a *app.App) *cobra.Command {
	var request memory.QueryRequest
	cmd := app.Command("query WORDS...", "Find the memories that bear on some words, best first", "sinaris memory query parser allocations")
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "the most to list, up to 500 (default 10)")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[memory.Memory], error) {
		request.Text = strings.Join(args, " ")
		return search.QueryMemories(ctx, a.Env, request)
	}, showMemories("No memory has any of these words."))
}

func memoryList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List memories, newest first", "sinaris memory list")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[memory.Memory], error) {
		return search.ListMemories(ctx, a.Env, page)
	}, showMemories("Nothing is remembered yet. Add something with `sinaris memory add TEXT`."))
}

func memoryForget(a *app.App) *cobra.Command {
	cmd := app.Command("forget MEMORY", "Delete a memory", "sinaris memory forget MEM-3")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (memory.Result, error) {
		return ops.MemoryForget.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, result memory.Result) {
		p.Line("Forgot %s:", p.In(terminal.Strong, result.Memory.ID))
		p.Block("  ", result.Memory.Body)
	})
}

func showMemories(whenEmpty string) func(*terminal.Printer, domain.List[memory.Memory]) {
	return func(p *terminal.Printer, list domain.List[memory.Memory]) {
		if len(list.Items) == 0 {
			p.Line("%s", whenEmpty)
		}
		for _, m := range list.Items {
			showMemory(p, m)
		}
		render.More(p, list.NextCursor)
	}
}

func showMemory(p *terminal.Printer, m memory.Memory) {
	tone := terminal.Faint
	if m.Stale {
		tone = terminal.Working
	}
	p.Line("%s %s", p.In(terminal.Strong, m.ID), p.In(tone, m.Origin()))
	p.Block("  ", m.Body)
	if len(m.Files) > 0 {
		p.Line("  %s", p.In(terminal.Faint, "about "+strings.Join(domain.Map(m.Files, func(f memory.File) string { return f.Path }), ", ")))
	}
}
