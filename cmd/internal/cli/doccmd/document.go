// Package doccmd is what the commands on every kind of document share: writing a template, sending a file and showing a revision.
package doccmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Send is [documents.Check] or [documents.Publish].
type Send[T any] func(context.Context, work.Env, documents.Submission[T]) (T, error)

// RevisionFlag adds the flag by which a user says that they have merged a published revision.
func RevisionFlag(cmd *cobra.Command, target *int32) {
	cmd.Flags().Int32Var(target, "revision", 0, "replace this published revision, which you have merged by hand")
}

// SendsFile is [app.Runs] for a command that sends the document in its argument, or on standard input, to an operation.
func SendsFile[T any](
	a *app.App, cmd *cobra.Command, kind document.Kind, op ops.Body[plan.PublishRequest, T], send Send[T], show func(*terminal.Printer, T),
) *cobra.Command {
	var input plan.PublishRequest
	RevisionFlag(cmd, &input.Revision)
	a.TakesStdin(cmd, &input)
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"md"}, cobra.ShellCompDirectiveFilterFileExt)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (data T, err error) {
		var files document.Files
		switch {
		case len(args) > 0:
			files, err = a.PlanFiles().ReadNamed(kind, args[0])
		case input.Path == "":
			err = app.Usage(cmd, "FILE is missing")
		default:
			files, err = document.Files{input.File}.Clean()
		}
		if err != nil {
			return data, err
		}
		return send(ctx, a.Env, documents.Submission[T]{Kind: kind, Files: files, Revision: input.Revision, Send: func(revision int32) (T, error) {
			return op.Call(ctx, a.Hub, plan.PublishRequest{File: files[0], Revision: revision})
		}})
	}, show)
}

// WritesDraft is [app.Runs] for a command that writes the template which an operation gives. title is in request, and the command's argument sets it.
func WritesDraft[R any](a *app.App, cmd *cobra.Command, kind document.Kind, op ops.Body[R, plan.Draft], request *R, title *string) *cobra.Command {
	cmd.Flags().StringVar(title, "title", "", "its heading, in place of the argument")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (documents.Draft, error) {
		if len(args) > 0 {
			if *title != "" {
				return documents.Draft{}, app.Usage(cmd, "two titles are given")
			}
			*title = args[0]
		}
		return documents.WriteDraft(a.Env, kind, func() (plan.Draft, error) { return op.Call(ctx, a.Hub, *request) })
	}, func(p *terminal.Printer, draft documents.Draft) {
		p.Line("Wrote %s", p.In(terminal.Strong, draft.Path))
		render.Next(p, "fill it in, then run `"+draft.Next+"`")
	})
}

// ShowFlags adds the flags that choose which revision of a document is shown, and how.
func ShowFlags(cmd *cobra.Command) *plan.ShowRequest {
	request := new(plan.ShowRequest)
	cmd.Flags().Int32Var(&request.Revision, "revision", 0, "show this revision of its text (default: the latest)")
	cmd.Flags().BoolVar(&request.Diff, "diff", false, "show how that differs from the revision before")
	return request
}

// Shows is [app.Runs] for a command that shows the document which its argument names.
func Shows[T any](a *app.App, cmd *cobra.Command, op ops.ByIDQuery[plan.ShowRequest, T], show func(*terminal.Printer, T)) *cobra.Command {
	request := ShowFlags(cmd)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (T, error) {
		return op.Call(ctx, a.Hub, args[0], *request)
	}, show)
}
