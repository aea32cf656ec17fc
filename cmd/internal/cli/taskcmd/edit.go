package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Create returns `sinaris task create`.
func Create(a *app.App) *cobra.Command {
	var request task.CreateRequest
	cmd := app.Command("create", "Create a task",
		`sinaris task create --title "Count the words of a file" --priority 1
sinaris task create --title "Report a missing file" --depends-on T-1 --path tally.sh \
  --criterion "A missing file exits 1" --check "sh checks/missing-file.sh"
echo '{"title": "Print JSON", "labels": ["output"]}' | sinaris task create --stdin`)
	flags := cmd.Flags()
	flags.StringVar(&request.Title, "title", "", "what to do, in one line")
	flags.StringVar(&request.Body, "body", "", "the details, as Markdown")
	priorityFlag(cmd, func(priority int32) { request.Priority = &priority }, "0 is claimed first, and 4 last (default 2)")
	flags.StringVar(&request.Parent, "parent", "", "the `TASK` that this one is part of")
	flags.StringSliceVar(&request.DependsOn, "depends-on", nil, "a `TASK` that must be done first; repeatable")
	flags.StringArrayVar(&request.Paths, "path", nil, "a `GLOB` of files that it should change, from the current folder; repeatable")
	flags.StringArrayVar(&request.Labels, "label", nil, "a `LABEL`; repeatable")
	criteriaFlags(cmd, &request.Criteria)
	app.Requires(cmd, "title")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (task.Result, error) {
		readGlobs(a, cmd, "path", request.Paths)
		return work.CreateTask(ctx, a.Env, request)
	}, render.TaskChanged("Created"))
}

// readGlobs turns the globs that a flag gave into ones from the checkout's root. Those of --stdin are from the root already.
func readGlobs(a *app.App, cmd *cobra.Command, flag string, globs []string) {
	if cmd.Flags().Changed(flag) && a.IsOwnCheckout {
		copy(globs, domain.Map(globs, a.Checkout.Glob))
	}
}

func taskUpdate(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		task.UpdateRequest
	}
	cmd := app.Command("update [TASK]", `Edit a task

Only what you name changes. A repeatable flag adds to its list, and its --remove- twin takes away.
With --revision, the edit is refused if the task has changed since you read it.`,
		`sinaris task update T-12 --priority 0 --label urgent
sinaris task update T-12 --depends-on T-9 --remove-depends-on T-7
sinaris task update T-12 --title "A better title" --revision 3`)
	flags := cmd.Flags()
	app.OptionalNumber(cmd, &input.Revision, "revision", "the revision that this edit was made from")
	app.OptionalText(cmd, &input.Title, "title", "a new title")
	app.OptionalText(cmd, &input.Body, "body", "a new body")
	priorityFlag(cmd, func(priority int32) { input.Priority = &priority }, "0 is claimed first, and 4 last")
	app.OptionalText(cmd, &input.Parent, "parent", "a new parent `TASK`, or \"\" for none")
	flags.StringSliceVar(&input.Add.DependsOn, "depends-on", nil, "add a `TASK` that must be done first")
	flags.StringArrayVar(&input.Add.Paths, "path", nil, "add a `GLOB`")
	flags.StringArrayVar(&input.Add.Labels, "label", nil, "add a `LABEL`")
	criteriaFlags(cmd, &input.Add.Criteria)
	flags.StringSliceVar(&input.Remove.DependsOn, "remove-depends-on", nil, "stop waiting for this `TASK`")
	flags.StringArrayVar(&input.Remove.Paths, "remove-path", nil, "remove this `GLOB`")
	flags.StringArrayVar(&input.Remove.Labels, "remove-label", nil, "remove this `LABEL`")
	app.RepeatedFlag(cmd, "remove-criterion", "", "remove the criterion with this `TEXT`", func(text string) {
		input.Remove.Criteria = append(input.Remove.Criteria, task.Criterion{Text: text})
	})
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, mustName, func(ctx context.Context, ref string) (task.Result, error) {
		readGlobs(a, cmd, "path", input.Add.Paths)
		readGlobs(a, cmd, "remove-path", input.Remove.Paths)
		return work.UpdateTask(ctx, a.Env, ref, input.UpdateRequest)
	}, render.TaskChanged("Saved"))
}

func taskNote(a *app.App) *cobra.Command {
	var input struct {
		TaskRef
		task.NoteRequest
	}
	cmd := app.Command("note [TASK]", "Leave a note on a task", `sinaris task note T-12 --body "The parser already handles this."`)
	cmd.Flags().StringVar(&input.Body, "body", "", "the note, as Markdown")
	app.Requires(cmd, "body")
	a.TakesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, ref string) (task.NoteResult, error) {
		return ops.TaskNote.Call(ctx, a.Hub, ref, input.NoteRequest)
	}, func(p *terminal.Printer, result task.NoteResult) {
		render.TaskChanged("Noted on")(p, task.Result{Task: result.Task})
	})
}
