package pipeline

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

// chooseChecks settles what is run on the patch: the project's tests and the task's checks, all or none.
// They execute code that no person has read, so even a command that is trusted needs permission of its own.
func (d *driver) chooseChecks(ctx context.Context, taskID string, options Options) error {
	if d.env.Hub.IsAgent && options.TestCommand != "" {
		return domain.Errorf(domain.Forbidden, "only a person may choose what tests a patch").Next("leave --test-command out")
	}
	var taskChecks []string
	if taskID != "" {
		list, err := ops.TaskChecks.Call(ctx, d.env.Hub, taskID)
		if err != nil {
			return err
		}
		taskChecks = list.Checks.Unwaived()
	}
	project, err := work.ProjectCommands(ctx, d.env.Env)
	if err != nil {
		return err
	}
	setup, commands := &d.worker.Setup, slices.Clone(taskChecks)
	setup.TestCommand = cmp.Or(options.TestCommand, d.env.TestCommand, project.Test, d.env.UsersTestCommand, setup.TestCommand)
	if setup.TestCommand != "" && !slices.Contains(commands, setup.TestCommand) {
		commands = append(commands, setup.TestCommand)
	}

	if len(commands) > 0 && project.Setup != "" && !slices.Contains(commands, project.Setup) {
		commands = slices.Insert(commands, 0, project.Setup) // The copy that they run in lacks what git ignores.
	}
	isAllowed, err := d.mayRunUnapproved(ctx, commands, taskChecks, options)
	switch {
	case err != nil:
		return err
	case len(commands) == 0:
		d.worker.Unchecked = "there is no check; test_command in .sinaris/config.toml would be one"
	case !isAllowed:
		d.worker.Unchecked = "a person has not passed --allow-checks for: " + domain.Head(withoutSecrets(strings.Join(commands, "; ")), domain.MaxTitleLength)
	default:
		d.worker.Checks = commands
		return nil
	}
	d.env.Warn("the patch will not be tested: " + d.worker.Unchecked)
	return nil
}

func (d *driver) mayRunUnapproved(ctx context.Context, commands, taskChecks []string, options Options) (bool, error) {
	allowed := checks.AllowedIn(d.env.Home.Data, d.workspace)
	unknown := allowed.Unknown(commands)
	if len(unknown) == 0 {
		return true, nil
	}
	if options.AllowChecks {
		// The flag is passed unseen, so it does not stand for reading a check that only the Hub has.
		if err := work.RequireTrusted(ctx, d.env.Env, taskChecks, options.Checks, "implement --task TASK --allow-checks"); err != nil {
			return false, err
		}
	} else if !d.env.Confirm("Run these, now and in later runs, on code that the model writes? They run as you, with no sandbox.", unknown...) {
		return false, nil
	}
	// Only the Hub knows whether the token is a person's.
	if _, err := ops.TaskTrust.Call(ctx, d.env.Hub, verification.TrustRequest{Checks: domain.Map(unknown, withoutSecrets)}); err != nil {
		return false, err
	}
	work.TrustTyped(ctx, d.env.Env, unknown)
	return true, allowed.Add(unknown)
}

func withoutSecrets(command string) string {
	redacted, _ := secrets.Redact(command, os.Environ()) // If it fails, nothing is shown.
	return cmp.Or(redacted, secrets.Mark)
}
