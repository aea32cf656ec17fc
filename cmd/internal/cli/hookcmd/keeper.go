package hookcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/hook"
)

// Keeper returns the hidden command that a hook starts.
func Keeper(a *app.App) *cobra.Command {
	cmd := app.Command(hook.KeeperCommand+" FILE", "Renew a busy session's lease while its host lives; hooks start this", "")
	cmd.Hidden = true
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		return hook.Keep(ctx, hook.Env{Env: a.Env, Session: a.Settings.Session}, args[0])
	})
}
