package cli

import (
	"context"
	"net/http"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

func (a *app) taskCreate() *cobra.Command {
	var request task.CreateRequest
	cmd := command("create", "Create a task",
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
	flags.StringArrayVar(&request.Paths, "path", nil, "a `GLOB` of files that it should change; repeatable")
	flags.StringArrayVar(&request.Labels, "label", nil, "a `LABEL`; repeatable")
	criteriaFlags(cmd, &request.Criteria)
	requires(cmd, "title")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (task.Result, error) {
		result, err := call[task.Result](ctx, a, client.Post("/tasks", request))
		if err == nil {
			a.trustTyped(ctx, task.Commands(request.Criteria))
		}
		return result, err
	}, showChanged("Created"))
}

func (a *app) taskUpdate() *cobra.Command {
	var input struct {
		TaskRef
		task.UpdateRequest
	}
	cmd := command("update [TASK]", `Edit a task

Only what you name changes. A repeatable flag adds to its list, and its --remove- twin takes away.
With --revision, the edit is refused if the task has changed since you read it.`,
		`sinaris task update T-12 --priority 0 --label urgent
sinaris task update T-12 --depends-on T-9 --remove-depends-on T-7
sinaris task update T-12 --title "A better title" --revision 3`)
	flags := cmd.Flags()
	optionalNumber(cmd, &input.Revision, "revision", "the revision that this edit was made from")
	optionalText(cmd, &input.Title, "title", "a new title")
	optionalText(cmd, &input.Body, "body", "a new body")
	priorityFlag(cmd, func(priority int32) { input.Priority = &priority }, "0 is claimed first, and 4 last")
	optionalText(cmd, &input.Parent, "parent", "a new parent `TASK`, or \"\" for none")
	flags.StringSliceVar(&input.Add.DependsOn, "depends-on", nil, "add a `TASK` that must be done first")
	flags.StringArrayVar(&input.Add.Paths, "path", nil, "add a `GLOB`")
	flags.StringArrayVar(&input.Add.Labels, "label", nil, "add a `LABEL`")
	criteriaFlags(cmd, &input.Add.Criteria)
	flags.StringSliceVar(&input.Remove.DependsOn, "remove-depends-on", nil, "stop waiting for this `TASK`")
	flags.StringArrayVar(&input.Remove.Paths, "remove-path", nil, "remove this `GLOB`")
	flags.StringArrayVar(&input.Remove.Labels, "remove-label", nil, "remove this `LABEL`")
	repeatedFlag(cmd, "remove-criterion", "", "remove the criterion with this `TEXT`", func(text string) {
		input.Remove.Criteria = append(input.Remove.Criteria, task.Criterion{Text: text})
	})
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, mustName, func(ctx context.Context, path string) (task.Result, error) {
		typed := task.Commands(append(domain.ValueOr(input.Criteria, nil), input.Add.Criteria...))
		if len(typed) > 0 {
			// A check that is only sent back as it was read was not typed here.
			before, _, err := a.checklist(ctx, path)
			if err != nil {
				return task.Result{}, err
			}
			typed = slices.DeleteFunc(typed, func(command string) bool { return before.Checks.Of(domain.Prose(command)).Command != "" })
		}
		result, err := call[task.Result](ctx, a, client.Request{Method: http.MethodPatch, Path: path, Body: input.UpdateRequest})
		if err == nil {
			a.trustTyped(ctx, typed)
		}
		return result, err
	}, showChanged("Saved"))
}

func criteriaFlags(cmd *cobra.Command, target *[]task.Criterion) {
	var given []criteriaFlag
	add := func(flag criteriaFlag) {
		given = append(given, flag)
		*target = pairCriteria(given)
	}
	repeatedFlag(cmd, "criterion", "", "`TEXT` that must be true for it to be done; repeatable",
		func(text string) { add(criteriaFlag{text: text}) })
	repeatedFlag(cmd, "check", "", "the `COMMAND` that tests the criterion before it; repeatable",
		func(text string) { add(criteriaFlag{text: text, isCheck: true}) })
}

// criteriaFlag is one use of --criterion or --check.
type criteriaFlag struct {
	text    string
	isCheck bool
}

// pairCriteria matches checks with criteria. As many of each go in order; otherwise a check belongs
// to the criterion just before it, or stands alone.
func pairCriteria(given []criteriaFlag) []task.Criterion {
	var inOrder, byNeighbour []task.Criterion
	var checks []string
	for i, flag := range given {
		switch {
		case !flag.isCheck:
			inOrder = append(inOrder, task.Criterion{Text: flag.text})
			byNeighbour = append(byNeighbour, task.Criterion{Text: flag.text})
			continue
		case i > 0 && !given[i-1].isCheck:
			byNeighbour[len(byNeighbour)-1].Check = flag.text
		default:
			byNeighbour = append(byNeighbour, task.CriterionOf(flag.text))
		}
		checks = append(checks, flag.text)
	}
	if len(checks) != len(inOrder) {
		return byNeighbour
	}
	for i, check := range checks {
		inOrder[i].Check = check
	}
	return inOrder
}

func (a *app) taskNote() *cobra.Command {
	var input struct {
		TaskRef
		task.NoteRequest
	}
	cmd := command("note [TASK]", "Leave a note on a task", `sinaris task note T-12 --body "The parser already handles this."`)
	cmd.Flags().StringVar(&input.Body, "body", "", "the note, as Markdown")
	requires(cmd, "body")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (task.NoteResult, error) {
		return call[task.NoteResult](ctx, a, client.Post(path+"/notes", input.NoteRequest))
	}, func(p *terminal.Printer, result task.NoteResult) {
		showChanged("Noted on")(p, task.Result{Task: result.Task})
	})
}
