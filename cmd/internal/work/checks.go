package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// CheckOptions say how checks are run.
type CheckOptions struct {
	// Limit is how long each may take. By default it is [checks.DefaultLimit].
	Limit time.Duration
	// Trust runs checks that are only on the Hub, now and later on this machine. The Hub allows only a person to.
	Trust bool
}

// RunChecks runs commands in a place, one after another, if all of them are trusted. retry is as for [RequireTrusted].
// A check that fails is no error.
func RunChecks(ctx context.Context, env Env, place checks.Place, commands []string, options CheckOptions, retry string) ([]proof.Run, error) {
	if err := RequireTrusted(ctx, env, commands, options, retry); err != nil {
		return nil, err
	}
	runs := make([]proof.Run, len(commands))
	for i, command := range commands {
		env.ShowCheck(command)
		run, err := checks.Run(ctx, place, command, cmp.Or(options.Limit, checks.DefaultLimit))
		if err != nil {
			return nil, err
		}
		runs[i] = run
	}
	return runs, nil
}

// rerunTaskChecks runs the checks of a task that are not waived, and judges nothing: the Hub keeps the doubts that their proofs had.
func rerunTaskChecks(ctx context.Context, env Env, tree taskTree, list verification.Checklist, options CheckOptions) (proof.Report, error) {
	runs, err := RunChecks(ctx, env, tree.place(), list.Checks.Unwaived(), options, "task verify "+list.Task.ID.String())
	if err != nil {
		return proof.Report{}, err
	}
	content, err := tree.Content(ctx, repo.Everything)
	return proofReport(env, list.Task.Paths, runs, content), err
}

func proofReport(env Env, globs []string, runs []proof.Run, content repo.Content) proof.Report {
	if len(globs) > 0 && !content.Matches(globs) {
		env.Warn(fmt.Sprintf("no file matches %s, so an edit to any file will void this proof", strings.Join(globs, ", ")))
	}
	return proof.Report{Runs: runs, Commit: content.Commit, Fingerprint: content.Fingerprint(globs), Content: content.Fingerprint(nil)}
}

// failureOf returns the refusal for the runs that failed, or nil if none did.
func failureOf(id domain.TaskID, runs []proof.Run) *domain.Error {
	failed := slices.DeleteFunc(slices.Clone(runs), proof.Run.HasPassed)
	if len(failed) == 0 {
		return nil
	}
	commands := domain.Map(failed, func(run proof.Run) string { return run.Command })
	return domain.Errorf(domain.ProofRequired, "%s of %s failed", domain.Counted(len(failed), "check"), id).With(domain.Details{Checks: commands})
}
