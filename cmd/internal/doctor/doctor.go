// Package doctor checks all that Sinaris needs on this machine, and says how to mend each fault.
package doctor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
)

const timeout = 10 * time.Second

// Status is how a check came out.
type Status string

// The statuses. A warning is no failure.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Check is one thing that was looked at.
type Check struct {
	Name    string `json:"name"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// Result is every check, in order.
type Result struct {
	Checks []Check `json:"checks"`
}

// Run makes every check. If one fails, it returns a [work.Failed] that names the first.
func Run(ctx context.Context, env setup.Env) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	env.Hub = env.Hub.WithoutSession()
	checks := slices.Concat(checkHub(ctx, env), checkCheckout(ctx, env.Env), checkWorktrees(ctx, env.Env))
	checks = append(checks, checkRunner(ctx, env), checkProviders(ctx, env.Env), checkPipelines(env.Env))

	result := Result{Checks: checks}
	for _, check := range checks {
		if check.Status == Failed {
			return result, work.Fail(domain.Errorf(domain.GateFailed, "the check of %s failed: %s", check.Name, check.Message).Next("%s", check.Fix), result)
		}
	}
	return result, nil
}

func passed(name, message string) Check {
	return Check{Name: name, Status: OK, Message: message}
}

// outcome is a check that passed with a message, unless err says why not.
func outcome(name, message string, err error) Check {
	if err == nil {
		return passed(name, message)
	}
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal {
		return Check{name, Failed, refusal.Message, refusal.Hint}
	}
	return Check{name, Failed, err.Error(), "mend what the message names"}
}
