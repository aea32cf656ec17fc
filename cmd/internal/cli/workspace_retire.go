package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/workspace"
)

const deleteTimeout = 30 * time.Minute

func (a *app) workspaceArchive() *cobra.Command {
	cmd := command("archive", "Make this workspace read-only\n\nOnly an admin may.", "sinaris workspace archive")
	return a.retiring(cmd, "/archive", "Archived %s: it can be read, and not changed. `sinaris workspace unarchive` undoes that.")
}

func (a *app) workspaceUnarchive() *cobra.Command {
	return a.retiring(command("unarchive", "Let work in this workspace go on", "sinaris workspace unarchive"), "/unarchive", "Work in %s can go on.")
}

func (a *app) retiring(cmd *cobra.Command, path, done string) *cobra.Command {
	return runs(a, cmd, func(ctx context.Context, _ []string) (workspace.Result, error) {
		return call[workspace.Result](ctx, a, client.Post(path, nil))
	}, func(p *terminal.Printer, result workspace.Result) {
		p.Line(done, p.In(terminal.Strong, result.Workspace.Name))
	})
}

func (a *app) workspaceDelete() *cobra.Command {
	var request workspace.DeleteRequest
	cmd := command("delete", "Delete this workspace and all that is in it, for good\n\nIt must be archived first. Its audit entries and payments stay.",
		"sinaris workspace delete --name billing")
	cmd.Flags().StringVar(&request.Name, "name", "", "its exact name, to show that this is the one you mean")
	requires(cmd, "name")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (workspace.Result, error) {
		deleting := client.Post("/delete", request)
		deleting.Timeout = deleteTimeout
		return call[workspace.Result](ctx, a, deleting)
	}, func(p *terminal.Printer, result workspace.Result) {
		p.Line("Deleted %s.", p.In(terminal.Strong, result.Workspace.Name))
	})
}
