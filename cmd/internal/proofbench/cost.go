package main

import (
	"context"
	"fmt"
	"maps"
	"time"

	"golang.org/x/sync/errgroup"
)

// costCase is a change to a small project in shell, chosen for the runs that it calls for.
type costCase struct {
	name   string
	change tree
}

func costCases() []costCase {
	const greets = "[ \"$(sh greet.sh)\" = %s ]\n"
	return []costCase{
		{"the check fails", tree{"greet.sh": "echo goodbye\n"}},
		{"only a test is added", tree{"tests/again_test.sh": fmt.Sprintf(greets, "hello")}},
		{"a refactoring", tree{"greet.sh": "printf 'hello\\n'\n"}},
		{"work with a new test", tree{"part.sh": "echo bye\n", "tests/part_test.sh": "[ \"$(sh part.sh)\" = bye ]\n"}},
		{"work that changes what a test expects", tree{"greet.sh": "echo hi\n", "tests/greet_test.sh": fmt.Sprintf(greets, "hi")}},
	}
}

// measureCost times each case's bare check and then its proof, and returns the table. The cases run side by side, as they mostly sleep.
func (b *bench) measureCost(ctx context.Context) (string, error) {
	cases := costCases()
	rows := make([][]any, len(cases))
	workers, ctx := errgroup.WithContext(ctx)
	for i, timed := range cases {
		workers.Go(func() error {
			return b.withCheckout(b.keep, func(c *checkout) (err error) {
				rows[i], err = b.timeCase(ctx, c, timed)
				return err
			})
		})
	}
	if err := workers.Wait(); err != nil {
		return "", err
	}
	return table("Cost", []any{"Change", "Verdict", "Runs", "Bare check", "Prove", "Times the bare check", "For each run"}, rows), nil
}

func (b *bench) timeCase(ctx context.Context, c *checkout, timed costCase) ([]any, error) {
	const check = "sh run-tests.sh"
	base := tree{
		"greet.sh":            "echo hello\n",
		"tests/greet_test.sh": "[ \"$(sh greet.sh)\" = hello ]\n",
		"run-tests.sh":        fmt.Sprintf("sleep %g\nfor file in tests/*_test.sh; do sh \"$file\" || exit 1; done\n", b.sleep.Seconds()),
	}
	changed := maps.Clone(base)
	maps.Copy(changed, timed.change)
	if _, err := c.git.Git(ctx, "init", "--quiet"); err != nil {
		return nil, err
	}
	if err := c.commitBase(ctx, tree{}.editsTo(base)); err != nil {
		return nil, err
	}
	if err := c.apply(base.editsTo(changed)); err != nil {
		return nil, err
	}
	started := time.Now()
	if _, err := c.shell(ctx, check, b.sleep+checkLimit); err != nil {
		return nil, err
	}
	bare := time.Since(started).Seconds()
	j, err := b.prove(ctx, c, check, "")
	if err != nil {
		return nil, err
	}
	return []any{
		timed.name, j.Verdict, j.runsMade(), fmt.Sprintf("%.2f s", bare), fmt.Sprintf("%.2f s", j.Seconds),
		ratio(j.Seconds, bare), ratio(j.Seconds, bare*float64(j.runsMade())),
	}, nil
}
