package setup

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/toolchain"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
)

// ProjectCommand is a command that the checkout's file has, once [Init] is done.
type ProjectCommand struct {
	// Key is setup_command or test_command.
	Key     string `json:"key"`
	Command string `json:"command"`
	// Proposed says that it was told from the project's files just now.
	Proposed bool `json:"proposed,omitempty"`
}

// settleCommands writes those that are given, and proposes those that the checkout's file lacks. Running init trusts them all on this machine.
func (r *InitResult) settleCommands(ctx context.Context, env Env, request InitRequest) error {
	written, err := config.ReadCommands(env.Checkout.ConfigFile)
	if err != nil {
		return err
	}
	files := committable(ctx, env)
	for _, each := range []struct {
		key            string
		given, written *string
		propose        func() string
	}{
		{config.SetupKey, request.Commands.Setup, written.Setup, files.SetupCommand},
		{config.TestKey, request.Commands.Test, written.Test, files.TestCommand},
	} {
		command := ProjectCommand{Key: each.key, Command: domain.ValueOr(cmp.Or(each.given, each.written), "")}
		// A task's worktree shows the task's work, which is no ground for how work is judged.
		if each.given == nil && each.written == nil && !worktree.IsTree(env.Checkout.Root) {
			command.Command = each.propose()
			command.Proposed = command.Command != ""
		}
		if (each.given != nil || command.Proposed) && !request.DryRun {
			if r.Wrote, err = env.Checkout.Set(command.Key, command.Command); err != nil {
				return err
			}
		}
		if command.Command != "" {
			r.Commands = append(r.Commands, command)
		}
	}
	if !request.DryRun {
		work.TrustTyped(ctx, env.Env, domain.Map(r.Commands, func(c ProjectCommand) string { return c.Command }))
	}
	return nil
}

// committable reads the checkout's files. One that git ignores is left out, as a worktree would lack it.
func committable(ctx context.Context, env Env) toolchain.Files {
	here, outsideGit := env.Repo()
	return func(name string) (string, bool) {
		file := filepath.Join(env.Checkout.Root, name)
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || (outsideGit == nil && here.LeavesOut(ctx, name)) {
			return "", false
		}
		content, err := os.ReadFile(file)
		return string(content), err == nil
	}
}
