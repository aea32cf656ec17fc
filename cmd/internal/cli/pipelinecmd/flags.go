package pipelinecmd

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/providercmd"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
)

// runFlags adds the flags of every command that starts or resumes a run.
func runFlags(cmd *cobra.Command) *pipeline.Options {
	options := new(pipeline.Options)
	providercmd.RouteFlags(cmd, &options.Preference)
	countFlag(cmd, &options.Limits.Concurrency, "concurrency", 16, "the most steps at once (default 4)")
	countFlag(cmd, &options.Limits.Tokens, "max-tokens", 1_000_000_000, "stop before the run has used more tokens (default 2000000)")
	cmd.Flags().Var(&app.Flag{Kind: "float", Parse: func(text string) error {
		dollars, _ := strconv.ParseFloat(text, 64) // What is no number gives 0.
		if dollars > 0 && dollars < 1e9 {
			options.Limits.CostUSD = dollars
			return nil
		}
		return errors.New("give an amount above 0, such as 2.50")
	}}, "max-cost", "stop once the run has cost this many US `DOLLARS`, by the prices in providers.toml")
	return options
}

// patchFlags is [runFlags] for a pipeline that may edit.
func patchFlags(cmd *cobra.Command) *pipeline.Options {
	options := runFlags(cmd)
	countFlag(cmd, &options.Limits.Rounds, "rounds", 10, "the most times that the patch is written (default 3)")
	cmd.Flags().BoolVar(&options.AllowChecks, "allow-checks", false, "run the tests and checks on what the model writes, now and later; only a person may")
	cmd.Flags().StringVar(&options.TestCommand, "test-command", "", "the `COMMAND` that tests the project (default: test_command in .sinaris/config.toml)")
	app.CheckFlags(cmd, &options.Checks)
	return options
}

func countFlag[N int | int64](cmd *cobra.Command, target *N, name string, most N, about string) {
	cmd.Flags().Var(&app.Flag{Kind: "int", Parse: func(text string) error {
		number, err := strconv.ParseInt(text, 10, 32)
		*target = N(number)
		if err != nil || *target < 1 || *target > most {
			return fmt.Errorf("give a whole number from 1 to %d", most)
		}
		return nil
	}}, name, about)
}
