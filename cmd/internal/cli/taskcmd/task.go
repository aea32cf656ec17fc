// Package taskcmd is the commands on tasks and their worktrees.
package taskcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/task"
)

// Task returns `sinaris task`.
func Task(a *app.App) *cobra.Command {
	return app.Group("task", "Create, claim and finish tasks",
		`sinaris task create --title "Count the words of a file"
sinaris task claim
sinaris task complete --verify -m "Criteria: the tests pass" -m "Risk: none"`,
		Create(a), taskUpdate(a), taskShow(a), List(a), taskNext(a),
		Claim(a), Context(a), Checkpoint(a), taskRelease(a), taskAssign(a), taskContinue(a), taskAcknowledge(a),
		DecisionRequest(a), taskDecisionResume(a), taskSendBack(a), Verify(a), Dispute(a), taskWaive(a), Complete(a), taskFail(a),
		taskDiff(a), taskApprove(a), taskRequestChanges(a), taskLand(a),
		taskDefer(a), taskCancel(a), taskReopen(a), taskBulk(a), taskNote(a), taskNotes(a))
}

// TaskRef is the task that a command acts on. A payload embeds it, so that --stdin can name the task too.
type TaskRef struct {
	Task string `json:"task,omitempty" doc:"The task, if no argument or flag names it."`
}

// Whether a command on one task falls back to the session's own.
const (
	orCurrent = task.Current
	mustName  = ""
)

// onTask is [app.Runs] for a command that takes one task, as its argument or as --task.
func onTask[T any](a *app.App, cmd *cobra.Command, ref *TaskRef, fallback string,
	do func(ctx context.Context, ref string) (T, error), show func(*terminal.Printer, T),
) *cobra.Command {
	about := "the `TASK`, in place of the argument"
	if fallback == orCurrent {
		about += " (default: the one that this session claimed last)"
	}
	cmd.Flags().StringVar(&ref.Task, "task", "", about)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (data T, err error) {
		if err := app.TaskArgument(cmd, &ref.Task, args); err != nil {
			return data, err
		}
		if ref.Task == "" {
			ref.Task = fallback
		}
		if ref.Task == "" {
			return data, app.Usage(cmd, "the task is missing: name one, such as T-12")
		}
		return do(ctx, ref.Task)
	}, show)
}

func priorityFlag(cmd *cobra.Command, set func(int32), about string) {
	cmd.Flags().VarP(&app.Flag{Kind: "int", Parse: func(text string) error {
		priority, err := task.ParsePriority(text)
		if err != nil {
			return errors.New("use 0, which is claimed first, to 4")
		}
		set(priority)
		return nil
	}}, "priority", "p", about)
	app.OfferChoices(cmd, cmd.Flags().Lookup("priority"), []string{"0", "1", "2", "3", "4"})
}
