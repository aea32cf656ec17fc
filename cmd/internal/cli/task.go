package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/task"
)

func (a *app) taskCommand() *cobra.Command {
	return group("task", "Create, claim and finish tasks",
		`sinaris task create --title "Count the words of a file"
sinaris task claim
sinaris task complete --verify -m "Criteria: the tests pass" -m "Risk: none"`,
		a.taskCreate(), a.taskUpdate(), a.taskShow(), a.taskList(), a.taskNext(),
		a.taskClaim(), a.taskContext(), a.taskCheckpoint(), a.taskRelease(), a.taskAssign(), a.taskContinue(), a.taskAcknowledge(),
		a.taskDecisionRequest(), a.taskDecisionResume(), a.taskSendBack(), a.taskVerify(), a.taskWaive(), a.taskComplete(), a.taskFail(),
		a.taskDiff(), a.taskApprove(), a.taskRequestChanges(), a.taskLand(),
		a.taskDefer(), a.taskCancel(), a.taskReopen(), a.taskBulk(), a.taskNote(), a.taskNotes())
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

// onTask is [runs] for a command that takes one task, as its argument or as --task. do gets the task's path.
func onTask[T any](a *app, cmd *cobra.Command, ref *TaskRef, fallback string,
	do func(ctx context.Context, path string) (T, error), show func(*terminal.Printer, T),
) *cobra.Command {
	about := "the `TASK`, in place of the argument"
	if fallback == orCurrent {
		about += " (default: the one that this session claimed last)"
	}
	cmd.Flags().StringVar(&ref.Task, "task", "", about)
	return runs(a, cmd, func(ctx context.Context, args []string) (data T, err error) {
		if err := takeArgument(cmd, &ref.Task, args); err != nil {
			return data, err
		}
		if ref.Task == "" {
			ref.Task = fallback
		}
		if ref.Task == "" {
			return data, usage(cmd, "the task is missing: name one, such as T-12")
		}
		return do(ctx, "/tasks"+client.Segment(ref.Task))
	}, show)
}

// takeArgument moves the task's argument, if there is one, to where --task goes.
func takeArgument(cmd *cobra.Command, reference *string, args []string) error {
	// An empty one is a script's unset variable, and must not stand for whatever task is the default.
	if (len(args) > 0 && args[0] == "") || (cmd.Flags().Changed("task") && *reference == "") {
		return usage(cmd, "the task's id is empty")
	}
	if len(args) == 0 {
		return nil
	}
	if *reference != "" && *reference != args[0] {
		return usage(cmd, "two tasks are named: %s and %s", args[0], *reference)
	}
	*reference = args[0]
	return nil
}
