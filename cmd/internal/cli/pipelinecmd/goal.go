package pipelinecmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/domain/plan"
)

// Plan returns `sinaris plan`.
func Plan(a *app.App) *cobra.Command {
	cmd := app.Command("plan GOAL...", `Have an architect and a planner turn a goal into steps

With --save, the plan is also written as a draft design. It becomes tasks only through phase save, like any other.`,
		"sinaris plan add a --json flag\nsinaris plan \"Count lines too\" --save --milestone first-release")
	options := runFlags(cmd)
	var design plan.PhaseDraftRequest
	save := cmd.Flags().Bool("save", false, "write the plan to .sinaris/phases, as a draft design")
	cmd.Flags().StringVar(&design.Milestone, "milestone", "", "that design's `MILESTONE` (default: the only one with work left)")
	cmd.Flags().StringVar(&design.Proposal, "proposal", "", "the `PROPOSAL` that it designs")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		request := pipeline.StartRequest{Pipeline: "plan", Goal: strings.Join(args, " ")}
		if *save {
			request.Design = &design
		} else if design != (plan.PhaseDraftRequest{}) {
			return app.Usage(cmd, "--milestone and --proposal are for --save")
		}
		return startPipeline(ctx, a, request, options)
	})
}

// Implement returns `sinaris implement`.
func Implement(a *app.App) *cobra.Command {
	cmd := app.Command("implement [GOAL...]", `Have specialists write, check and review a patch

An architect, a planner, an engineer and a reviewer take part, and whoever else the planner brings in.
No file of yours changes until pipeline apply.`,
		"sinaris implement --task T-12 --allow-checks\nsinaris implement print the count as JSON --max-tokens 200000")
	return startsRun(a, cmd, func(args []string) (name string, goal []string) { return "standard", args })
}

func pipelineRun(a *app.App) *cobra.Command {
	cmd := app.Command("run NAME [GOAL...]", "Run a pipeline towards a goal, or on a task",
		"sinaris pipeline run architecture-review \"how sessions are stored\"\nsinaris pipeline run standard --task T-12")
	return startsRun(a, cmd, func(args []string) (name string, goal []string) { return args[0], args[1:] })
}

// startsRun gives cmd its work: a run of the pipeline that read finds in its arguments, towards the goal that it finds there.
func startsRun(a *app.App, cmd *cobra.Command, read func(args []string) (name string, goal []string)) *cobra.Command {
	options := patchFlags(cmd)
	task := cmd.Flags().String("task", "", "claim this `TASK` and work from its packet; applying the patch completes it")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		name, goal := read(args)
		request := pipeline.StartRequest{Pipeline: name, Goal: strings.Join(goal, " "), Task: *task}
		if request.Task == "" && strings.TrimSpace(request.Goal) == "" {
			return app.Usage(cmd, "GOAL is missing: give one, or --task")
		}
		return startPipeline(ctx, a, request, options)
	})
}

// Docs returns `sinaris docs`.
func Docs(a *app.App) *cobra.Command {
	return app.Group("docs", "Have a document drafted, as a patch for you to approve", "sinaris docs readme\nsinaris docs changelog --since v1.2.0",
		drafts(a, "readme", "Draft the README, or bring it up to date", "README.md", false,
			"Write %s, or bring it up to date: what this project is, and how to install, run and test it."),
		drafts(a, "changelog", "Draft the changelog's entry for what is not released", "CHANGELOG.md", true,
			"In %s, write an Unreleased section on what has changed for users, grouped as added, changed, fixed and removed. Keep earlier sections."),
		drafts(a, "migration", "Draft a guide to upgrading from the last release", "MIGRATION.md", true,
			"In %s, write a guide to upgrading: each change that breaks a caller, a setting or stored data, and what a user must do about it."))
}

func drafts(a *app.App, name, about, defaultPath string, isHistory bool, goal string) *cobra.Command {
	cmd := app.Command(name+" [WISHES...]", about, "sinaris docs "+name)
	options := patchFlags(cmd)
	path, since := cmd.Flags().String("path", "", "the `FILE` to write (default "+defaultPath+")"), new(string)
	if isHistory {
		cmd.Flags().StringVar(since, "since", "", "the tag or `COMMIT` that users have (default: the last tag)")
	}
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		file := defaultPath
		if *path != "" {
			file = a.Checkout.Relative(*path)
		}
		lines := []string{fmt.Sprintf(goal, file)}
		if isHistory {
			scope, err := pipeline.HistoryScope(ctx, a.Env, *since)
			if err != nil {
				return err
			}
			lines = append(lines, scope...)
		}
		lines = append(lines, strings.Join(args, " "))
		return startPipeline(ctx, a, pipeline.StartRequest{Pipeline: "docs", Goal: strings.Join(lines, "\n")}, options)
	})
}
