// Package provecmd is `sinaris prove`: the verdict on any branch, with no Hub and no task.
package provecmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
)

// Prove returns `sinaris prove`.
func Prove(a *app.App) *cobra.Command {
	cmd := app.Command("prove", `Find out whether a branch's checks show that its work was done
It runs each check here, and then in clean copies: as it is, without the work, and with the base's tests put back.
It needs no Hub and no init, and changes neither your files nor your branches. It exits with 1 if a check fails,
or if the change would go to a person, as one that skips or edits a failing test does.`,
		`sinaris prove --base main --check "go test ./..."
sinaris prove --base origin/main --setup "npm ci" --check "npm test" --markdown >>"$GITHUB_STEP_SUMMARY"
sinaris prove --base HEAD~1 --check pytest --mutate`)
	var request work.ProveRequest
	var mutates, asMarkdown bool
	flags := cmd.Flags()
	flags.StringVar(&request.Base, "base", "", "the branch or other `REF` that the work is for; the work is all since they forked, committed or not")
	flags.StringArrayVar(&request.Checks, "check", nil, "a shell `COMMAND` that tests the work; repeatable")
	flags.StringVar(&request.Setup, "setup", "", "a shell `COMMAND` that prepares a clean copy, such as npm ci")
	flags.StringArrayVar(&request.Paths, "path", nil, "a `GLOB` of scripts that a check runs, and that are work and no test; repeatable")
	app.DurationFlag(cmd, &request.Limit, "timeout", "how long each run of a check may take (default 10m)")
	flags.BoolVar(&mutates, "mutate", false, "also undo each hunk of the work in turn, and name those that no check notices")
	app.DurationFlag(cmd, &request.MutateLimit, "mutate-for", "how long to go on undoing hunks; it implies --mutate (default 5m)")
	flags.BoolVar(&asMarkdown, "markdown", false, "print the report as Markdown, as for a CI summary")
	app.Requires(cmd, "base", "check")
	// It reads none of the checkout's settings, which a branch from anywhere may have written.
	a.IgnoreCheckout(cmd)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (work.ProveResult, error) {
		if mutates {
			request.MutateLimit = cmp.Or(request.MutateLimit, work.DefaultMutateLimit)
		}
		return work.Prove(ctx, a.Env, request)
	}, func(p *terminal.Printer, result work.ProveResult) {
		if asMarkdown {
			p.Block("", markdownOf(result))
		} else {
			show(p, result)
		}
	})
}
