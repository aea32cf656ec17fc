package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// chooseChecks settles what is run on the patch: the project's tests and the task's checks, all or none.
// They execute code that no person has read, so even a command that is trusted needs leave of its own.
func (d *driver) chooseChecks(ctx context.Context, taskID string, flags *runFlags) error {
	a, setup := d.user, &d.worker.Setup
	if a.isAgent() && flags.testCommand != "" {
		return domain.Errorf(domain.Forbidden, "only a person may choose what tests a patch").Next("leave --test-command out")
	}
	var commands []string
	if taskID != "" {
		list, _, err := a.checklist(ctx, "/tasks/"+taskID)
		if err != nil {
			return err
		}
		commands = list.Checks.Unwaived()
	}
	taskChecks := slices.Clone(commands)
	if setup.TestCommand = cmp.Or(a.settings.TestCommand, setup.TestCommand); setup.TestCommand != "" && !slices.Contains(commands, setup.TestCommand) {
		commands = append(commands, setup.TestCommand)
	}
	isAllowed, err := a.mayRunUnapproved(ctx, commands, taskChecks, flags)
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
	showWarnings(terminal.New(a.Err), "the patch will not be tested: "+d.worker.Unchecked)
	return nil
}

func (a *app) mayRunUnapproved(ctx context.Context, commands, taskChecks []string, flags *runFlags) (bool, error) {
	workspace, err := a.workspaceUUID(ctx)
	allowed := checks.AllowedIn(a.home.Data, workspace)
	unknown := allowed.Unknown(commands)
	if err != nil || len(unknown) == 0 {
		return true, err
	}
	if flags.allowChecks {
		// The flag is passed unseen, so it does not stand for reading a check that only the Hub has.
		if err := flags.checks.mayRun(ctx, taskChecks, "implement --task TASK --allow-checks"); err != nil {
			return false, err
		}
	} else if !a.confirm("Run these, now and in later runs, on code that the model writes? They run as you, with no sandbox.", unknown...) {
		return false, nil
	}
	// Only the Hub knows whether the token is a person's.
	if _, err := call[struct{}](ctx, a, client.Post("/trusted-checks", verification.TrustRequest{Checks: domain.Map(unknown, withoutSecrets)})); err != nil {
		return false, err
	}
	a.trustTyped(ctx, unknown)
	return true, allowed.Add(unknown)
}

func withoutSecrets(command string) string {
	redacted, _ := secrets.Redact(command, os.Environ()) // If it fails, nothing is shown.
	return cmp.Or(redacted, secrets.Mark)
}
