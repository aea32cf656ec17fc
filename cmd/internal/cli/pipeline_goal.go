package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain/plan"
)

func (a *app) planCommand() *cobra.Command {
	cmd := command("plan GOAL...", `Have an architect and a planner turn a goal into steps

With --save, the plan is also written as a draft design. It becomes tasks only through phase save, like any other.`,
		"sinaris plan add a --json flag\nsinaris plan \"Count lines too\" --save --milestone first-release")
	flags := a.runFlags(cmd)
	var design plan.PhaseDraftRequest
	save := cmd.Flags().Bool("save", false, "write the plan to .sinaris/phases, as a draft design")
	cmd.Flags().StringVar(&design.Milestone, "milestone", "", "that design's `MILESTONE` (default: the only one with work left)")
	cmd.Flags().StringVar(&design.Proposal, "proposal", "", "the `PROPOSAL` that it designs")
	return a.acts(cmd, func(ctx context.Context, args []string) error {
		order := runOrder{pipeline: "plan", goal: strings.Join(args, " ")}
		if *save {
			order.design = &design
		} else if design != (plan.PhaseDraftRequest{}) {
			return usage(cmd, "--milestone and --proposal are for --save")
		}
		return a.startPipeline(ctx, order, flags)
	})
}

func (a *app) implementCommand() *cobra.Command {
	cmd := command("implement [GOAL...]", `Have specialists write, check and review a patch

An architect, a planner, an engineer and a reviewer take part, and whoever else the planner brings in.
No file of yours changes until pipeline apply.`,
		"sinaris implement --task T-12 --allow-checks\nsinaris implement print the count as JSON --max-tokens 200000")
	return a.startsRun(cmd, func(args []string) runOrder { return runOrder{pipeline: "standard", goal: strings.Join(args, " ")} })
}

func (a *app) pipelineRun() *cobra.Command {
	cmd := command("run NAME [GOAL...]", "Run a pipeline towards a goal, or on a task",
		"sinaris pipeline run architecture-review \"how sessions are stored\"\nsinaris pipeline run standard --task T-12")
	return a.startsRun(cmd, func(args []string) runOrder { return runOrder{pipeline: args[0], goal: strings.Join(args[1:], " ")} })
}

func (a *app) startsRun(cmd *cobra.Command, orderOf func(args []string) runOrder) *cobra.Command {
	flags := a.runFlags(cmd).withPatchFlags(cmd)
	task := cmd.Flags().String("task", "", "claim this `TASK` and work from its packet; applying the patch completes it")
	return a.acts(cmd, func(ctx context.Context, args []string) error {
		order := orderOf(args)
		if order.task = *task; order.task == "" && strings.TrimSpace(order.goal) == "" {
			return usage(cmd, "GOAL is missing: give one, or --task")
		}
		return a.startPipeline(ctx, order, flags)
	})
}

func (a *app) docsCommand() *cobra.Command {
	return group("docs", "Have a document drafted, as a patch for you to approve", "sinaris docs readme\nsinaris docs changelog --since v1.2.0",
		a.drafts("readme", "Draft the README, or bring it up to date", "README.md", false,
			"Write %s, or bring it up to date: what this project is, and how to install, run and test it."),
		a.drafts("changelog", "Draft the changelog's entry for what is not released", "CHANGELOG.md", true,
			"In %s, write an Unreleased section on what has changed for users, grouped as added, changed, fixed and removed. Keep earlier sections."),
		a.drafts("migration", "Draft a guide to upgrading from the last release", "MIGRATION.md", true,
			"In %s, write a guide to upgrading: each change that breaks a caller, a setting or stored data, and what a user must do about it."))
}

func (a *app) drafts(name, about, defaultPath string, isHistory bool, goal string) *cobra.Command {
	cmd := command(name+" [WISHES...]", about, "sinaris docs "+name)
	flags := a.runFlags(cmd).withPatchFlags(cmd)
	path, since := cmd.Flags().String("path", "", "the `FILE` to write (default "+defaultPath+")"), new(string)
	if isHistory {
		cmd.Flags().StringVar(since, "since", "", "the tag or `COMMIT` that users have (default: the last tag)")
	}
	return a.acts(cmd, func(ctx context.Context, args []string) error {
		if *path != "" {
			defaultPath = a.pathInCheckout(*path)
		}
		lines := []string{fmt.Sprintf(goal, defaultPath)}
		if place, err := repo.Open(a.checkout.Root); err == nil && isHistory {
			if *since = cmp.Or(*since, place.LastTag(ctx)); *since != "" {
				if _, err := place.Resolve(ctx, *since); err != nil {
					return err
				}
				lines = append(lines, fmt.Sprintf("Cover only what came after %q: give that as since to your log and changes tools.", *since))
			}
		}
		return a.startPipeline(ctx, runOrder{pipeline: "docs", goal: strings.Join(append(lines, strings.Join(args, " ")), "\n")}, flags)
	})
}
