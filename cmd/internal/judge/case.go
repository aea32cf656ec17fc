package judge

import (
	"context"
	"path"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/shell"
	"github.com/sinaris/sinaris/cmd/internal/split"
	"github.com/sinaris/sinaris/domain/proof"
)

// worthSideBySide is how long a check must take before a second copy, with a set-up of its own, is worth having.
const worthSideBySide = time.Second

// checkCase is the runs of one check in clean copies.
type checkCase struct {
	*judgement
	check string
	// earlier are the checks before it, and took is how long it ran in the author's tree.
	earlier []string
	took    time.Duration
	split   split.Split
	// manner is the first in which the result has passed. All later runs keep to it.
	manner              manner
	result, withoutWork outcome
}

func (c *checkCase) failsInCopy() bool {
	return !c.result.HasPassed()
}

// needsWork reports whether it fails without the work. A test in a new source file has no place on the base, so it counts as failing there.
func (c *checkCase) needsWork() bool {
	hasMoreTests := c.split.LeavesOutNew && c.withoutWork.HasPassed() && c.result.Report.Passed > c.withoutWork.Report.Passed
	return c.withoutWork.hasFailed() || hasMoreTests
}

// examine makes the runs that the change calls for.
func (c *checkCase) examine(ctx context.Context) (doubts proof.Doubts, err error) {
	wayToTop := path.Clean(strings.Repeat("../", strings.Count(c.Repo.Prefix(), "/")))
	if c.split, err = c.change.For(ctx, shell.Uncut(c.movedTo(wayToTop, c.check))); err != nil {
		return nil, err
	}
	if err := c.trySideBySide(ctx); err != nil {
		return nil, err
	}
	if doubts, err = c.tryResult(ctx); err != nil || c.failsInCopy() {
		return doubts, err
	}
	if c.result.Report.RanNone() {
		return append(doubts, noTestRan(c.check)), nil
	}
	// The runs with the result's work come first, as they share its set-up.
	oldTests, err := c.try(ctx, OldTests, c.split.WithOldTests, c.check)
	if err != nil {
		return nil, err
	}
	if c.withoutWork, err = c.try(ctx, WithoutWork, c.split.WithoutWork, c.check); err != nil || !c.callsForBase(oldTests) {
		return doubts, err
	}
	found, err := c.compareWithBase(ctx)
	return append(doubts, found...), err
}

// trySideBySide makes the two runs that are expected to pass. Only a pass is kept.
func (c *checkCase) trySideBySide(ctx context.Context) error {
	if c.took < worthSideBySide || c.split.WithOldTests.ID == c.change.Result.ID {
		return nil
	}
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return c.tryBeside(ctx, Result, c.change.Result) })
	both.Go(func() error { return c.tryBeside(ctx, OldTests, c.split.WithOldTests) })
	return both.Wait()
}

// callsForBase reports whether a test may have failed on the base, and not have been made to pass.
func (c *checkCase) callsForBase(oldTests outcome) bool {
	isInDoubt := len(notSeenToPass(c.withoutWork, c.result, oldTests)) > 0
	return oldTests.hasFailed() || isInDoubt || c.split.LeavesOutOld || (c.withoutWork.HasPassed() && c.split.KeepsNewFixtures())
}

// compareWithBase holds a task only for failures that have come twice.
func (c *checkCase) compareWithBase(ctx context.Context) (proof.Doubts, error) {
	doubts, err := c.compare(ctx)
	if err != nil || !doubts.AreHolding() {
		return doubts, err
	}
	c.forgetFailures()
	return c.compare(ctx)
}

func (c *checkCase) compare(ctx context.Context) (proof.Doubts, error) {
	e, err := c.gather(ctx, c.check, nil)
	if err != nil {
		return nil, err
	}
	if e.base.hasFailed() {
		if e.lack, err = c.split.Lack(ctx); err != nil {
			return nil, err
		}
	}
	doubts := e.doubts(ctx)
	if !e.isTestFirst() || e.lack.Rest == "" || doubts.AreHolding() {
		return doubts, nil
	}
	// A runner that misses one test may run none, so what the base does have is tried alone.
	rest, err := c.gather(ctx, e.lack.Rest, e.lack.Stubs)
	if err != nil || !rest.result.HasPassed() {
		return doubts, err
	}
	return append(doubts, rest.doubts(ctx)...), nil
}

// gather makes the runs of a command that are compared, with some files emptied in each. Of a part of the check, it makes no more once one has passed.
func (c *checkCase) gather(ctx context.Context, command string, emptied map[string]repo.Entry) (e evidence, err error) {
	try := func(stage Stage, tree repo.Tree) (outcome, error) {
		tree, err := tree.With(ctx, emptied)
		if err != nil {
			return outcome{}, err
		}
		return c.try(ctx, stage, tree, command)
	}
	e = evidence{split: c.split, check: c.check}
	isPart := command != c.check || len(emptied) > 0
	if e.oldTests, err = try(OldTests, c.split.WithOldTests); err != nil || (isPart && !e.oldTests.hasFailed()) {
		return e, err
	}
	if e.base, err = try(Base, c.change.Base); err != nil {
		return e, err
	}
	e.result, err = try(Result, c.change.Result)
	return e, err
}
