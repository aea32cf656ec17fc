// Package pipelinecmd is the commands on pipelines and their patches.
package pipelinecmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// Pipeline returns `sinaris pipeline`.
func Pipeline(a *app.App) *cobra.Command {
	return app.Group("pipeline", "Run pipelines of specialists, and approve, apply or undo their patches",
		"sinaris pipeline run full-review \"the changes to sign-in\"\nsinaris pipeline approve RUN-1\nsinaris pipeline apply RUN-1",
		pipelineList(a), pipelineSpecialists(a), pipelineNew(a), pipelineRun(a), pipelineRuns(a), pipelineShow(a), pipelineResume(a),
		pipelineCancel(a), pipelineApprove(a), pipelineReject(a), pipelineApply(a), pipelineRollback(a))
}

func libraryOf(a *app.App) pipeline.Library {
	return plugin.LibraryFor(a.Home, a.Checkout.Root)
}

func pipelineList(a *app.App) *cobra.Command {
	cmd := app.Command("list", "List the pipelines that can be run here", "sinaris pipeline list")
	return app.Runs(a, cmd, func(context.Context, []string) (domain.List[pipeline.Definition], error) {
		return domain.List[pipeline.Definition]{Items: libraryOf(a).Pipelines()}, nil
	}, render.List("", []string{"PIPELINE", "FROM", "STEPS", "WHAT FOR"}, func(p *terminal.Printer, d pipeline.Definition) terminal.Row {
		return terminal.Row{p.In(terminal.Strong, d.Name), d.Origin, len(d.Steps), render.OrProblem(p, d.Description, d.Problem)}
	}))
}

func pipelineSpecialists(a *app.App) *cobra.Command {
	cmd := app.Command("specialists", "List the specialists that a pipeline can use here", "sinaris pipeline specialists")
	return app.Runs(a, cmd, func(context.Context, []string) (domain.List[pipeline.SpecialistItem], error) {
		return domain.List[pipeline.SpecialistItem]{Items: libraryOf(a).Specialists()}, nil
	}, render.List("", []string{"SPECIALIST", "FROM", "RETURNS", "WHAT FOR"}, func(p *terminal.Printer, s pipeline.SpecialistItem) terminal.Row {
		return terminal.Row{p.In(terminal.Strong, s.Name), s.Origin, s.Returns, render.OrProblem(p, s.Description, s.Problem)}
	}))
}

type copiedFile struct {
	Path string `json:"path"`
}

func pipelineNew(a *app.App) *cobra.Command {
	cmd := app.Command("new NAME", `Copy a pipeline or a specialist into .sinaris, to edit

Under its own name, the copy takes the original's place in this workspace.`,
		"sinaris pipeline new quick --from standard\nsinaris pipeline new reviewer\nsinaris pipeline new licensing --from security")
	var request pipeline.CopyRequest
	cmd.Flags().StringVar(&request.From, "from", "", "the `NAME` of what to copy (default: the same name, or else standard)")
	cmd.Flags().BoolVar(&request.IsSpecialist, "specialist", false, "copy the specialist, where a pipeline has that name too")
	return app.Runs(a, cmd, func(_ context.Context, args []string) (copiedFile, error) {
		request.Name = args[0]
		if !record.IsName(request.Name) {
			return copiedFile{}, app.Usage(cmd, "NAME must be of lower-case letters, digits and hyphens")
		}
		path, err := libraryOf(a).Copy(a.Checkout.Root, request)
		return copiedFile{Path: path}, err
	}, func(p *terminal.Printer, file copiedFile) { p.Line("Wrote %s", p.In(terminal.Strong, file.Path)) })
}
