package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// checkRunner runs checks for one command, under its flags.
type checkRunner struct {
	app         *app
	limit       time.Duration
	trustChecks bool
}

func (a *app) checkRunner(cmd *cobra.Command) *checkRunner {
	r := &checkRunner{app: a, limit: checks.DefaultLimit}
	durationFlag(cmd, &r.limit, "timeout", "how long each check may run (default 10m)")
	cmd.Flags().BoolVar(&r.trustChecks, "trust-checks", false, "run checks that are only on the Hub, now and later on this machine; only a person may")
	return r
}

func (a *app) trustedChecks(ctx context.Context) (checks.Trusted, error) {
	workspace, err := a.workspaceUUID(ctx)
	return checks.TrustedIn(a.home.Data, workspace), err
}

// trustTyped remembers checks that have just been sent from this machine. At worst, a person is asked about them later.
func (a *app) trustTyped(ctx context.Context, commands []string) {
	if len(commands) == 0 {
		return
	}
	trusted, err := a.trustedChecks(ctx)
	if err == nil {
		err = trusted.Add(commands)
	}
	if err != nil {
		showWarnings(terminal.New(a.Err), "this machine could not note that the checks are yours: "+err.Error())
	}
}

// mayRun refuses commands that are someone else's text: in no design or journey of this checkout, and neither typed nor trusted here.
// trusting is the command to which a person would add --trust-checks.
func (r *checkRunner) mayRun(ctx context.Context, commands []string, trusting string) error {
	trusted, err := r.app.trustedChecks(ctx)
	if err != nil {
		return err
	}
	foreign := trusted.Unknown(commands)
	if len(foreign) > 0 {
		own := planfiles.Checkout(r.app.checkout.Root).Checks()
		foreign = slices.DeleteFunc(foreign, func(command string) bool { return slices.Contains(own, command) })
	}
	switch {
	case len(foreign) == 0:
		return nil
	case r.trustChecks:
		// Only the Hub knows whether the token is a person's.
		if _, err := call[struct{}](ctx, r.app, client.Post("/trusted-checks", verification.TrustRequest{Checks: foreign})); err != nil {
			return err
		}
		return trusted.Add(foreign)
	}
	shown := "\n$ " + strings.Join(foreign, "\n$ ")
	return domain.Errorf(domain.ApprovalRequired, "nothing was run, because this is only on the Hub, and so is someone else's text:%s", shown).
		Next("pull the design or journey that has it; or a person reads it, and runs `sinaris %s --trust-checks` in their own terminal", trusting).
		With(domain.Details{Checks: foreign})
}

func (r *checkRunner) run(ctx context.Context, place repo.Repo, commands []string, trusting string) ([]proof.Run, error) {
	if err := r.mayRun(ctx, commands, trusting); err != nil {
		return nil, err
	}
	runs := make([]proof.Run, len(commands))
	for i, command := range commands {
		if printer := terminal.New(r.app.Err); terminal.Is(r.app.Err) {
			printer.Line("%s", printer.In(terminal.Faint, "$ "+command))
		}
		var err error
		if runs[i], err = checks.Run(ctx, place.Root(), command, r.limit); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// report runs one task's checks, and then fingerprints what they have left.
func (r *checkRunner) report(ctx context.Context, place repo.Repo, t task.Task, commands []string) (report proof.Report, err error) {
	globs := t.Paths
	if report.Runs, err = r.run(ctx, place, commands, "task verify "+t.ID.String()); err != nil {
		return report, err
	}
	covers, files := repo.Covering(globs), 0
	content, err := place.Content(ctx, covers)
	report.Commit = content.Commit
	if report.Fingerprint, files = content.Fingerprint(covers); files == 0 && err == nil && len(globs) > 0 {
		showWarnings(terminal.New(r.app.Err), fmt.Sprintf("no file matches %s, so no edit will void this proof", strings.Join(globs, ", ")))
	}
	return report, err
}

// interruptible returns a context that ends on a signal to stop. A check has a process group of its own,
// which such a signal would not reach.
func interruptible(ctx context.Context) (context.Context, func()) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// keepUp is [interruptible], and calls renew at an interval until stop is called.
func keepUp(ctx context.Context, interval time.Duration, renew func(context.Context)) (_ context.Context, stop func()) {
	ctx, cancel := interruptible(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for pause(ctx, interval) == nil {
			renew(ctx)
		}
	})
	return ctx, func() {
		cancel()
		renewing.Wait()
	}
}

// pause waits, unless ctx ends first.
func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}
