package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/testreport"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
)

// tryResult finds the least that the result needs to pass in a clean copy.
func (c *checkCase) tryResult(ctx context.Context) (proof.Doubts, error) {
	manners := []manner{{}, {isPlain: true}}
	if len(c.earlier) > 0 {
		manners = append(manners, manner{followsEarlier: true})
	}
	if hasPassed, err := c.tryResultIn(ctx, manners...); err != nil || hasPassed {
		return nil, err
	}
	clean := c.result
	extras, err := worktree.ExtrasOf(ctx, c.Repo)
	if err != nil {
		return nil, err
	}
	if len(extras.Hidden) > 0 {
		return nil, hiddenChanges(c.check, extras.Hidden)
	}

	ignored := slices.Concat(extras.Ignored, c.before.LeftOut)
	files := worktree.FilesBelow(c.Repo.Top(), ignored)
	old := slices.DeleteFunc(slices.Clone(files), c.IsNew)
	lent := manner{followsEarlier: true, loan: old, skipsSetup: clean.setupErr != nil}
	plain := lent
	plain.isPlain = true
	if len(old) > 0 {
		if hasPassed, err := c.tryResultIn(ctx, lent, plain); err != nil || hasPassed {
			return proof.Doubts{needsIgnoredFiles(c.check, holding(ignored, old), clean.setupErr)}, err
		}
	}
	if c.result = clean; clean.setupErr != nil {
		return nil, clean.setupErr
	}
	if err := c.requireNoNewIgnored(ctx, plain, files, slices.Concat(ignored, extras.Caches), extras.Caches); err != nil {
		return nil, err
	}
	// A check that cannot run in any copy is only weak. But if its runner names a failure there, or tests may have changed, that could be by design.
	suspects := slices.Concat(c.split.Reverted(), extras.InSubmodules)
	if len(suspects) == 0 && c.result.Report.Failed == 0 {
		return proof.Doubts{notCompared(c.check, c.result.Run)}, nil
	}
	return proof.Doubts{onlyPassesHere(c.check, c.result.Run, slices.Concat(namesOf(c.result.Report.With(testreport.Failed)), suspects))}, nil
}

// requireNoNewIgnored tries the result with all that git ignores, to tell whether what is new among that is the cause.
func (c *checkCase) requireNoNewIgnored(ctx context.Context, all manner, files, ignored, caches []string) error {
	cached := worktree.FilesBelow(c.Repo.Top(), caches)
	if all.loan = slices.Concat(files, cached); len(all.loan) > 0 {
		withAll, err := c.tryIn(ctx, all, Result, c.change.Result, c.check)
		if err == nil && !withAll.HasPassed() && c.Setup.Command != "" {
			all.skipsSetup = true // It may have written over one of them.
			withAll, err = c.tryIn(ctx, all, Result, c.change.Result, c.check)
		}
		if err != nil {
			return err
		}
		made := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !c.IsNew(file) })
		if len(made) == 0 {
			made = cached
		}
		if withAll.HasPassed() && len(made) > 0 {
			return needsNewIgnoredFiles(c.check, holding(ignored, made))
		}
	}
	return nil
}

// tryResultIn stops at the first manner that passes, and keeps to it.
func (c *checkCase) tryResultIn(ctx context.Context, manners ...manner) (hasPassed bool, err error) {
	for _, m := range manners {
		if c.result, err = c.tryIn(ctx, m, Result, c.change.Result, c.check); err != nil || c.result.setupErr != nil {
			return false, err
		}
		if c.result.HasPassed() {
			c.manner = m
			return true, nil
		}
	}
	return false, nil
}

// holding names some files for a person: each by itself if they are few, and otherwise by the ignored folder that has it.
func holding(ignored, files []string) (names []string) {
	const few = 5
	for _, entry := range ignored {
		var own []string
		for _, file := range files {
			if len(own) <= few && (file == entry || strings.HasPrefix(file, entry+"/")) {
				own = append(own, file)
			}
		}
		if len(own) > few {
			own = []string{entry + "/"}
		}
		if names = append(names, own...); len(names) > proof.MaxDoubtTests {
			break
		}
	}
	return names
}

func needsNewIgnoredFiles(check string, files []string) error {
	return domain.Errorf(domain.ProofRequired, "%s passes only with files that git ignores, so the work would land without them: %s",
		quoted(check), worktree.Listed(files)).
		Next("add them with `git add --force`, and put a file in an empty folder; or if a tool makes them, run that in the check or in the set-up").
		With(domain.Details{Checks: []string{check}, Files: firstOf(files)})
}

func hiddenChanges(check string, files []string) error {
	return domain.Errorf(domain.ProofRequired, "%s fails without changes that git was told not to see: %s", quoted(check), worktree.Listed(files)).
		Next("undo that with `git update-index --no-assume-unchanged FILE` and `git update-index --no-skip-worktree FILE`").
		With(domain.Details{Checks: []string{check}, Files: firstOf(files)})
}
