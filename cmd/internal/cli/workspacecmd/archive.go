package workspacecmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/ops"
)

func workspaceArchive(a *app.App) *cobra.Command {
	cmd := app.Command("archive", "Make this workspace read-only\n\nOnly an admin may.", "sinaris workspace archive")
	return archiving(a, cmd, ops.WorkspaceArchive, "Archived %s: it can be read, and not changed. `sinaris workspace unarchive` undoes that.")
}

func workspaceUnarchive(a *app.App) *cobra.Command {
	cmd := app.Command("unarchive", "Let work in this workspace go on", "sinaris workspace unarchive")
	return archiving(a, cmd, ops.WorkspaceUnarchive, "Work in %s can go on.")
}

func archiving(a *app.App, cmd *cobra.Command, op ops.NoInput[workspace.Result], done string) *cobra.Command {
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (workspace.Result, error) {
		return op.Call(ctx, a.Hub)
	}, func(p *terminal.Printer, result workspace.Result) {
		p.Line(done, p.In(terminal.Strong, result.Workspace.Name))
	})
}

func workspaceDelete(a *app.App) *cobra.Command {
	var request workspace.DeleteRequest
	cmd := app.Command("delete", "Delete this workspace and all that is in it, for good\n\nIt must be archived first. Its audit entries and payments stay.",
		"sinaris workspace delete --name billing")
	cmd.Flags().StringVar(&request.Name, "name", "", "its exact name, to show that this is the one you mean")
	app.Requires(cmd, "name")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (workspace.Result, error) {
		return ops.WorkspaceDelete.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, result workspace.Result) {
		p.Line("Deleted %s.", p.In(terminal.Strong, result.Workspace.Name))
	})
}
