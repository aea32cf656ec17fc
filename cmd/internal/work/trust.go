package work

import (
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

func trustedChecks(ctx context.Context, env Env) (checks.Trusted, error) {
	workspace, err := env.Hub.WorkspaceID(ctx)
	return checks.TrustedIn(env.Home.Data, workspace), err
}

// TrustTyped remembers checks that have just been sent from this machine. If that fails, a person is asked about them later.
func TrustTyped(ctx context.Context, env Env, commands []string) {
	if len(commands) == 0 {
		return
	}
	trusted, err := trustedChecks(ctx, env)
	if err == nil {
		err = trusted.Add(commands)
	}
	if err != nil {
		env.Warn("this machine could not note that the checks are yours: " + err.Error())
	}
}

// RequireTrusted refuses commands that are someone else's text: in no design or journey of this checkout, and neither typed nor trusted here.
// retry is the command line to which a person would add --trust-checks.
func RequireTrusted(ctx context.Context, env Env, commands []string, options CheckOptions, retry string) error {
	trusted, err := trustedChecks(ctx, env)
	if err != nil {
		return err
	}
	foreign := trusted.Unknown(commands)
	if len(foreign) > 0 {
		own := env.PlanFiles().Checks()
		foreign = slices.DeleteFunc(foreign, func(command string) bool { return slices.Contains(own, command) })
	}
	if len(foreign) == 0 {
		return nil
	}
	if !options.Trust {
		shown := "\n$ " + strings.Join(foreign, "\n$ ")
		return domain.Errorf(domain.ApprovalRequired, "nothing was run, because this is only on the Hub, and so is someone else's text:%s", shown).
			Next("pull the design or journey that has it; or a person reads it, and runs `sinaris %s --trust-checks` in their own terminal", retry).
			With(domain.Details{Checks: foreign})
	}
	// Only the Hub knows whether the token is a person's.
	if _, err := ops.TaskTrust.Call(ctx, env.Hub, verification.TrustRequest{Checks: foreign}); err != nil {
		return err
	}
	return trusted.Add(foreign)
}
