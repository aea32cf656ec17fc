package statuscmd

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/search"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Why returns `sinaris why`.
func Why(a *app.App) *cobra.Command {
	cmd := app.Command("why [ID]", `Say what a task, phase, milestone, proposal or session waits for; or, given a path, what shaped that file

For a task it gives every reason that it is not ready, down to the root blockers.
For a file or folder it gives the tasks that changed it, and their designs, proposals and decisions.`,
		"sinaris why T-12\nsinaris why PH-2\nsinaris why builder\nsinaris why src/parse.go")
	reference := cmd.Flags().String("task", "", "the `TASK`, in place of the argument")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		if err := app.TaskArgument(cmd, reference, args); err != nil {
			return err
		}
		if *reference == "" {
			return app.Usage(cmd, "the task is missing: name one, such as T-12, or a path")
		}
		// An id or an alias wins over a file of that name, which ./NAME then names.
		var notAnID error
		if !strings.Contains(*reference, "/") && *reference != "." {
			why, err := ops.PlanWhy.Call(ctx, a.Hub, *reference)
			if err == nil {
				return app.Answer(a, why, showWhy)
			}
			notAnID = err
			if domain.CodeOf(err) != domain.NotFound || len(args) == 0 {
				return err
			}
		}
		return whyPath(ctx, a, a.Checkout.Relative(*reference), notAnID)
	})
}

// whyPath prefers notAnID, if the path was first tried as an id, to its own refusals.
func whyPath(ctx context.Context, a *app.App, path string, notAnID error) error {
	origin, err := search.Origin(ctx, a.Env, path)
	switch {
	case err == nil:
		return app.Answer(a, origin, showOrigin)
	case notAnID != nil:
		return notAnID
	}
	return err
}

func showOrigin(p *terminal.Printer, origin knowledge.Origin) {
	p.Line("%s.", origin.Summary)
	var rows []terminal.Row
	for _, cause := range origin.Items {
		note := cause.Status
		if len(cause.Via) > 0 {
			note = "behind " + strings.Join(cause.Via, ", ")
		}
		rows = append(
			rows,
			terminal.Row{"", cause.Kind, p.In(terminal.Strong, cause.ID), cause.At.Format(time.DateOnly), p.In(terminal.Faint, note), domain.OneLine(cause.Title)},
		)
		if cause.Kind == knowledge.Decision {
			rows = append(rows, terminal.Row{"", "", "", "", p.In(terminal.Faint, "answer"), domain.OneLine(cause.Excerpt)})
		}
	}
	p.Table(nil, rows)
}

func showWhy(p *terminal.Printer, why diagnosis.Explanation) {
	if len(why.Reasons) == 0 {
		p.Line("%s.", why.Summary)
		return
	}
	p.Line("%s:", why.Summary)
	for _, reason := range why.Reasons {
		p.Line("  - %s", reason.Message)
		if reason.Root {
			p.Line("    %s %s", p.In(terminal.Faint, "next:"), reason.Hint)
		}
	}
	if why.Omitted > 0 {
		p.Line("  and %s more, further off", why.Omitted)
	}
}
