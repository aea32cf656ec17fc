package work

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// Env is all that a workflow depends on.
type Env struct {
	// Hub acts as the session that the work is done for.
	Hub      client.Connection
	Checkout checkout.Checkout
	// IsOwnCheckout is false where the workspace was named from outside it, so that the files here say nothing about it.
	IsOwnCheckout bool
	Home          config.Home
	// GitEnv is the environment of git and its hooks. By default it is the process's own.
	GitEnv []string
	Frontend
}

// Frontend is how a workflow reaches whoever started it.
type Frontend interface {
	// Warn tells of a problem that the workflow carries on from.
	Warn(warning string)
	// ShowCheck tells of a check that is about to run.
	ShowCheck(command string)
	// NewProgress returns a place to show a long job.
	NewProgress() Progress
	// Confirm shows some lines, and asks a question. With no person to ask, the answer is no.
	Confirm(question string, lines ...string) bool
	// Interruptible returns a context that also ends when the user interrupts, until stop is called.
	// A workflow uses it around what it must tidy up after, such as a check, whose process group a Ctrl-C does not reach.
	Interruptible(ctx context.Context) (_ context.Context, stop context.CancelFunc)
}

// Progress shows the steps of a long job.
type Progress interface {
	// Counting returns what begins a step of a known size, which returns what counts the items that are done.
	Counting(step string) func(total int64) (advance func(int))
	Clear()
}

// As returns the same environment, acting as another agent session.
func (e Env) As(session uuid.UUID) Env {
	e.Hub = e.Hub.As(session)
	return e
}

// Repo returns the git repository of the checkout.
func (e Env) Repo() (repo.Repo, error) {
	return e.repoAt(e.Checkout.Root)
}

func (e Env) repoAt(root string) (repo.Repo, error) {
	opened, err := repo.Open(root)
	return opened.WithEnv(e.GitEnv), err
}

// PlanFiles returns the plan's documents in the checkout.
func (e Env) PlanFiles() planfiles.Checkout {
	return planfiles.Checkout(e.Checkout.Root)
}

// WarnOf warns of err, if it is not nil: what follows from it, then its cause and its next step.
func (e Env) WarnOf(outcome string, err error) {
	if err == nil {
		return
	}
	warning := outcome + ": " + err.Error()
	if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal && refusal.Hint != "" {
		warning = outcome + ": " + refusal.Message + "; " + refusal.Hint
	}
	e.Warn(warning)
}
