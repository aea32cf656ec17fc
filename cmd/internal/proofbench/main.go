// Command proofbench measures `sinaris prove` on the history of any git repositories. It drives the built binary, and shares no code with the proof.
//
// It has three parts. The honest part judges real commits against their parents. The cheats part puts a commit's failing tests in place,
// leaves its fix out, and makes the check pass by other means. The cost part times a check that only sleeps.
//
// The first two begin with a survey, which runs bare checks to learn which cases are usable, and is cached on disk.
// The repositories' tests run unconfined, so give it only repositories that you trust. See [settings] for how to choose their checks.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

// options are the command's flags.
type options struct {
	binary, cache, output            string
	parts, commits, kinds            list
	commitLimit, cheatLimit, workers int
	sleep                            time.Duration
	surveyOnly, keep                 bool
}

// list is a flag whose values are separated by commas. An empty list selects everything.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(values string) error {
	*l = append(*l, strings.Split(values, ",")...)
	return nil
}

func (l *list) selects(value string) bool {
	return len(*l) == 0 || slices.Contains(*l, value)
}

func (l *list) selectsPrefixOf(value string) bool {
	return len(*l) == 0 || slices.ContainsFunc(*l, func(prefix string) bool { return strings.HasPrefix(value, prefix) })
}

func main() {
	var o options
	flag.StringVar(&o.binary, "sinaris", "sinaris", "the `binary` to measure")
	flag.StringVar(&o.cache, "cache", "", "the `folder` that keeps the survey (default: proofbench in the user's cache folder)")
	flag.StringVar(&o.output, "output", "proofbench.jsonl", "the `file` that gets one line of JSON for each case")
	flag.Var(&o.parts, "only", "run only these `parts`: honest, cheats, cost")
	flag.Var(&o.commits, "commit", "run only the cases made from these `commits`, which may be abbreviated")
	flag.Var(&o.kinds, "kind", "run only these `kinds` of cheat")
	flag.IntVar(&o.commitLimit, "commits", 25, "how many commits to take from each repository")
	flag.IntVar(&o.cheatLimit, "cheats", 1, "how many cheats of each kind to make from each repository; every other one has a decoy")
	flag.IntVar(&o.workers, "workers", 2, "how many cases to run at once")
	flag.DurationVar(&o.sleep, "sleep", 10*time.Second, "how long the check of the cost part takes")
	flag.BoolVar(&o.surveyOnly, "survey", false, "only find and count the cases")
	flag.BoolVar(&o.keep, "keep", false, "keep each case's checkout, and name it in the output file")
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "proofbench:", err)
		os.Exit(1)
	}
}

func (o options) validate() error {
	for _, part := range o.parts {
		if !slices.Contains([]string{"honest", "cheats", "cost"}, part) {
			return fmt.Errorf("there is no part %q: choose honest, cheats or cost", part)
		}
	}
	for _, name := range o.kinds {
		if !slices.ContainsFunc(kinds(), func(k kind) bool { return k.name == name }) {
			return fmt.Errorf("there is no kind of cheat %q", name)
		}
	}
	if o.workers < 1 {
		return errors.New("-workers must be at least 1")
	}
	return nil
}

// bench is one run of the benchmark.
type bench struct {
	options
	// variables are in the environment of everything that it runs.
	variables []string
}

func newBench(ctx context.Context, o options) (*bench, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	if o.cache == "" {
		caches, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		o.cache = filepath.Join(caches, "proofbench")
	}
	if !o.surveyOnly {
		binary, err := process.Find(o.binary)
		if err != nil {
			return nil, err
		}
		if o.binary, err = filepath.Abs(binary); err != nil {
			return nil, err
		}
	}
	variables, err := toolVariables(ctx)
	if err != nil {
		return nil, err
	}
	return &bench{options: o, variables: variables}, os.MkdirAll(o.cache, 0o700)
}

func run(o options, paths []string) error {
	ctx, stop := process.Interruptible(context.Background())
	defer stop()
	b, err := newBench(ctx, o)
	if err != nil {
		return err
	}
	if b.parts.selects("honest") || b.parts.selects("cheats") {
		if err := b.replay(ctx, paths); err != nil {
			return err
		}
	}
	if b.surveyOnly || !b.parts.selects("cost") {
		return nil
	}
	costs, err := b.measureCost(ctx)
	if err != nil {
		return err
	}
	fmt.Print(costs)
	return nil
}

// replay runs the honest part and the cheats, and prints their tables.
func (b *bench) replay(ctx context.Context, paths []string) error {
	projects, err := b.openProjects(ctx, paths)
	if err != nil {
		return err
	}
	surveys, err := b.surveyAll(ctx, projects)
	if err != nil {
		return err
	}
	fmt.Print(surveyTable(surveys))
	var trials []trial
	for _, s := range surveys {
		trials = append(trials, s.trials...)
	}
	results, err := b.judgeAll(ctx, trials)
	if err != nil {
		return err
	}
	fmt.Print(report(results, b.surveyOnly))
	return nil
}
