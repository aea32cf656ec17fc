package work

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
)

// SetupLimit is how long a project's set-up may take.
const SetupLimit = 30 * time.Minute

// Commands are how the project prepares and tests a working tree. Either may be empty.
type Commands struct {
	Setup, Test string
}

// ProjectCommands returns those that hold in this checkout. In a task's worktree they are its target's, so the work has no say in how it is judged.
func ProjectCommands(ctx context.Context, env Env) (Commands, error) {
	w, isInOne, err := worktreeAround(ctx, env)
	if err != nil {
		return Commands{}, err
	}
	if isInOne {
		return commandsOf(ctx, env, w)
	}
	own, err := config.ReadCommands(env.Checkout.ConfigFile)
	return Commands{Setup: domain.ValueOr(own.Setup, ""), Test: domain.ValueOr(own.Test, "")}, err
}

// commandsOf returns those of a worktree's target. One that `init` has written in the target's checkout counts before it is committed.
func commandsOf(ctx context.Context, env Env, w worktree.Worktree) (Commands, error) {
	source := w.Tree().Source()
	name := repo.HeadsPrefix + w.Target + ":" + source.Prefix() + checkout.ConfigName
	content, absence := source.Git(ctx, "cat-file", "blob", name)
	committed, err := config.ParseCommands(checkout.ConfigName+" on "+w.Target, []byte(content))
	if err != nil {
		return Commands{}, err
	}
	var written config.Commands
	if absence != nil || source.IsOn(ctx, w.Target) {
		if written, err = config.ReadCommands(filepath.Join(source.Root(), checkout.ConfigName)); err != nil {
			return Commands{}, err
		}
	}
	trusted, err := trustedChecks(ctx, env)
	choose := func(committed, written *string) string {
		if written != nil && (committed == nil || len(trusted.Unknown([]string{*written})) == 0) {
			return *written
		}
		return domain.ValueOr(committed, "")
	}
	return Commands{Setup: choose(committed.Setup, written.Setup), Test: choose(committed.Test, written.Test)}, err
}

// checkoutSetup returns the set-up for copies of a checkout that is no task's worktree: its base's, or one that `init` has written since.
// The checkout itself needs none, so one that is not trusted here is left out.
func checkoutSetup(ctx context.Context, env Env, here repo.Repo, base repo.State) (worktree.Setup, error) {
	trusted, err := trustedChecks(ctx, env)
	if err != nil {
		return worktree.Setup{}, err
	}
	written, err := config.ReadCommands(filepath.Join(here.Root(), checkout.ConfigName))
	if err != nil {
		return worktree.Setup{}, err
	}
	command := domain.ValueOr(written.Setup, "")
	if len(trusted.Unknown([]string{command})) > 0 {
		content, _ := here.Git(ctx, "cat-file", "blob", cmp.Or(base.Tree, base.Commit, "HEAD")+":"+here.Prefix()+checkout.ConfigName) // It may have none.
		committed, _ := config.ParseCommands(checkout.ConfigName, []byte(content))                                                    // It has been mended since.
		command = domain.ValueOr(committed.Setup, "")
	}
	if len(trusted.Unknown([]string{command})) > 0 {
		command = ""
	}
	return typedSetup(env, command), nil
}

// typedSetup is for a command that needs no more trust.
func typedSetup(env Env, command string) worktree.Setup {
	return worktree.Setup{Command: command, Run: func(ctx context.Context, tree worktree.Tree) error { return runSetup(ctx, env, tree, command) }}
}

// setupOf returns the set-up of a worktree's target. It is asked whether that is trusted only once it is to run.
func setupOf(ctx context.Context, env Env, w worktree.Worktree) (worktree.Setup, error) {
	commands, err := commandsOf(ctx, env, w)
	run := func(ctx context.Context, tree worktree.Tree) error {
		if err := requireTrustedSetup(ctx, env, commands.Setup, w.Target); err != nil {
			return err
		}
		return runSetup(ctx, env, tree, commands.Setup)
	}
	return worktree.Setup{Command: commands.Setup, Run: run}, err
}

func (ts trees) setUp(ctx context.Context, w worktree.Worktree) error {
	setup, err := setupOf(ctx, ts.env, w)
	if err != nil {
		return err
	}
	return ts.SetUp(ctx, w, setup)
}

// setUpAgain is for a worktree that was lost, or whose claim was killed.
func setUpAgain(ctx context.Context, env Env, w worktree.Worktree) error {
	trees, err := treesOf(ctx, env)
	if err != nil {
		return err
	}
	return trees.setUp(ctx, w)
}

func requireTrustedSetup(ctx context.Context, env Env, command, target string) error {
	trusted, err := trustedChecks(ctx, env)
	if err != nil || len(trusted.Unknown([]string{command})) == 0 {
		return err
	}
	if env.Confirm("Run this setup_command of "+target+", now and later? It runs as you.", command) {
		return trusted.Add([]string{command})
	}
	return domain.Errorf(domain.ApprovalRequired, "the set-up was not run, because no one has trusted this setup_command of %s on this machine:\n$ %s",
		target, command).
		Next("read it, and run `sinaris init` in the checkout of %s", target).With(domain.Details{Checks: []string{command}})
}

func runSetup(ctx context.Context, env Env, tree worktree.Tree, command string) error {
	env.ShowCheck(command)
	run, err := checks.Run(ctx, tree, command, SetupLimit)
	if ctx.Err() != nil {
		return domain.Errorf(domain.Timeout, "the set-up was interrupted").Next("run this again")
	}
	if err != nil || run.HasPassed() {
		return err
	}
	ending := fmt.Sprintf("exited with %d", run.ExitStatus)
	if run.TimedOut {
		ending = "did not end in " + SetupLimit.String()
	}
	return domain.Errorf(domain.Invalid, "the set-up failed, and no check was run: setup_command %s\n$ %s\n%s", ending, command, strings.TrimSpace(run.Output)).
		Next("mend what it needs, or choose another with `sinaris init --setup-command COMMAND`")
}
