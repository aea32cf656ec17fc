package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
)

// runFlags are those of every command that starts or resumes a run.
type runFlags struct {
	wish        llm.Wish
	limits      pipeline.Limits
	allowChecks bool
	testCommand string
	checks      *checkRunner
}

func defaultLimits() pipeline.Limits {
	return pipeline.Limits{Concurrency: 4, Rounds: 3, Tokens: 2_000_000, CheckTime: checks.DefaultLimit}
}

func (a *app) runFlags(cmd *cobra.Command) *runFlags {
	f := &runFlags{checks: &checkRunner{app: a}}
	routeFlags(cmd, &f.wish)
	countFlag(cmd, &f.limits.Concurrency, "concurrency", 16, "the most steps at once (default 4)")
	countFlag(cmd, &f.limits.Tokens, "max-tokens", 1_000_000_000, "stop before the run has used more tokens (default 2000000)")
	cmd.Flags().Var(&flagValue{kind: "float", set: func(text string) error {
		if f.limits.CostUSD, _ = strconv.ParseFloat(text, 64); f.limits.CostUSD > 0 && f.limits.CostUSD < 1e9 {
			return nil
		}
		return errors.New("give an amount above 0, such as 2.50")
	}}, "max-cost", "stop once the run has cost this many US `DOLLARS`, by the prices in providers.toml")
	return f
}

// withPatchFlags adds those for a pipeline that edits.
func (f *runFlags) withPatchFlags(cmd *cobra.Command) *runFlags {
	countFlag(cmd, &f.limits.Rounds, "rounds", 10, "the most times that the patch is written (default 3)")
	cmd.Flags().BoolVar(&f.allowChecks, "allow-checks", false, "run the tests and checks on what the model writes, now and later; only a person may")
	cmd.Flags().StringVar(&f.testCommand, "test-command", "", "the `COMMAND` that tests the project (default: test_command in .sinaris/config.toml)")
	f.checks = f.checks.app.checkRunner(cmd)
	f.checks.limit = 0
	return f
}

// over returns a setup with whatever these flags choose in place of its own.
func (f *runFlags) over(setup pipeline.Setup) pipeline.Setup {
	f.limits.CheckTime = f.checks.limit
	setup.Limits = f.limits.Or(setup.Limits).Or(defaultLimits())
	if f.wish.Provider != "" || f.wish.Model != "" {
		setup.Wish.Provider, setup.Wish.Model = cmp.Or(f.wish.Provider, setup.Wish.Provider), f.wish.Model
	}
	setup.Wish.Goal = cmp.Or(f.wish.Goal, setup.Wish.Goal)
	return setup
}

func countFlag[N int | int64](cmd *cobra.Command, target *N, name string, most N, about string) {
	cmd.Flags().Var(&flagValue{kind: "int", set: func(text string) error {
		number, err := strconv.ParseInt(text, 10, 32)
		if *target = N(number); err != nil || *target < 1 || *target > most {
			return fmt.Errorf("give a whole number from 1 to %d", most)
		}
		return nil
	}}, name, about)
}
