package hubcmd

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

// backupResult is the answer of backup and restore.
type backupResult struct {
	Backup hub.Backup `json:"backup"`
}

// Backup returns `sinaris backup`.
func Backup(a *app.App) *cobra.Command {
	cmd := app.Command("backup FILE", `Write all that the Hub holds to one file

Run it where the Hub runs, with the same settings. The Hub may be running.
The file holds everything, webhooks' secrets too, so keep it as safe as the database.`, "sinaris backup sinaris.backup")
	return onDatabase(a, cmd, hub.BackUp, func(p *terminal.Printer, b hub.Backup) {
		p.Line("Wrote %s to %s.", contentsOf(b), p.In(terminal.Strong, b.Path))
	})
}

// Restore returns `sinaris restore`.
func Restore(a *app.App) *cobra.Command {
	cmd := app.Command("restore FILE", `Fill an empty Hub from a backup

The Hub must be stopped. Afterwards every token and password of the backup works.`, "sinaris restore sinaris.backup")
	return onDatabase(a, cmd, hub.Restore, func(p *terminal.Printer, b hub.Backup) {
		p.Line("Restored %s, as of %s.", contentsOf(b), render.Time(b.CreatedAt))
		render.Next(p, "sinaris hub --detach")
	})
}

type databaseJob func(ctx context.Context, options hub.Options, path string, steps hub.Steps) (hub.Backup, error)

func onDatabase(a *app.App, cmd *cobra.Command, job databaseJob, show func(*terminal.Printer, hub.Backup)) *cobra.Command {
	cmd.Flags().String("database-url", "", "the `URL` of the Hub's outside Postgres")
	cmd.ValidArgsFunction = nil
	a.IgnoreCheckout(cmd)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (result backupResult, err error) {
		switch server := a.Settings.Server; {
		case a.Hub.IsAgent:
			return result, domain.Errorf(domain.Forbidden, "only a person may run `%s`", cmd.CommandPath()).Next("ask your user to run it in their own terminal")
		case args[0] == "-":
			return result, app.Usage(cmd, "FILE must be a file, and cannot be standard input or output")
		case server != "" && !config.IsLoopback(server) && a.Settings.DatabaseURL == "":
			return result, domain.Errorf(domain.Usage, "this works on a database, and cannot reach that of %s", server).
				Next("run it where that Hub runs, or give its --database-url")
		}
		ctx, stop := a.Interruptible(ctx)
		defer stop()
		progress := terminal.NewProgress(a.Err)
		defer progress.Clear()
		log := slog.New(slog.NewTextHandler(a.Err, &slog.HandlerOptions{Level: slog.LevelWarn}))
		result.Backup, err = job(ctx, hub.Options{Home: a.Home, Settings: a.Settings, Log: log}, args[0], progress.Counting)
		return result, err
	}, func(p *terminal.Printer, result backupResult) { show(p, result.Backup) })
}

func contentsOf(b hub.Backup) string {
	return domain.Counted(b.Workspaces, "workspace") + " with " + domain.Counted(b.Tasks, "task")
}
