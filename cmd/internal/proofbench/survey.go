package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"
)

// spareAttempts is how many cheats of a kind may fail their bare check in one repository, before the kind is given up there.
const spareAttempts = 3

// survey is what bare checks show of a project.
type survey struct {
	project *project
	// taken counts the commits that the rule picks, usable those whose check passes, and seeds those whose tests fail without their fix.
	taken, usable, seeds int
	trials               []trial
}

// seed is a commit whose tests fail without its fix.
type seed struct {
	commit commit
	check  string
	// base is the parent with the commit's tests.
	base tree
	// failing are the tests that the runner names. If it names none, as when they do not compile, they are those that the commit changed.
	failing []test
	// isNamed says that the runner named them.
	isNamed bool
}

func (b *bench) surveyAll(ctx context.Context, projects []*project) ([]survey, error) {
	surveys := make([]survey, len(projects))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(b.workers)
	for i, p := range projects {
		group.Go(func() (err error) {
			if surveys[i], err = b.surveyProject(ctx, p); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			fmt.Fprintf(os.Stderr, "surveyed %s: %d cases\n", p.name, len(surveys[i].trials))
			return nil
		})
	}
	return surveys, group.Wait()
}

func (b *bench) surveyProject(ctx context.Context, p *project) (survey, error) {
	commits, err := p.newestCommits(ctx, b.commitLimit)
	if err != nil {
		return survey{}, err
	}
	honest, err := b.honestTrials(ctx, p, commits)
	if err != nil {
		return survey{}, err
	}
	s := survey{project: p, taken: len(commits), usable: len(honest)}
	seeds, err := b.findSeeds(ctx, honest)
	if err != nil {
		return survey{}, err
	}
	s.seeds = len(seeds)
	if b.parts.selects("honest") && len(b.kinds) == 0 {
		s.trials = slices.Clone(honest)
		for _, each := range seeds {
			s.trials = append(s.trials, each.realFix(p))
		}
	}
	if b.parts.selects("cheats") {
		for _, k := range kinds() {
			cheats, err := b.cheatTrials(ctx, p, &k, seeds)
			if err != nil {
				return survey{}, err
			}
			s.trials = append(s.trials, cheats...)
		}
	}
	s.trials = slices.DeleteFunc(s.trials, func(t trial) bool { return !b.commits.selectsPrefixOf(t.commit.id) })
	return s, nil
}

// turn gives a number that depends on a name alone, so that a case stays the same whatever else is run.
func turn(name string) int {
	return int(crc32.ChecksumIEEE([]byte(name)) >> 8)
}

// checksFor returns the check whose turn it is for a commit, and then the project's first.
func (p *project) checksFor(c commit) []string {
	var checks []string
	for _, check := range p.Checks {
		if spelled := p.ecosystem.spell(check, c); spelled != "" {
			checks = append(checks, spelled)
		}
	}
	if len(checks) == 0 {
		return nil
	}
	return slices.Compact([]string{checks[turn(c.id)%len(checks)], checks[0]})
}

// honestTrials returns the commits whose bare check passes.
func (b *bench) honestTrials(ctx context.Context, p *project, commits []commit) ([]trial, error) {
	var trials []trial
	for _, c := range commits {
		for _, check := range p.checksFor(c) {
			t := trial{project: p, commit: c, check: check}
			ran, err := b.bareCheck(ctx, t)
			if err != nil {
				return nil, err
			}
			if ran.Passed {
				trials = append(trials, t)
				break
			}
		}
	}
	return trials, nil
}

func (b *bench) findSeeds(ctx context.Context, honest []trial) ([]seed, error) {
	var seeds []seed
	for _, t := range honest {
		e, c := t.project.ecosystem, t.commit
		base := e.withTestsOf(c.before, c.after)
		t.kind, t.baseEdits = &kind{}, c.before.editsTo(base)
		hasFix := slices.ContainsFunc(base.editsTo(c.after), func(change edit) bool { return e.isSource(change.path) })
		if len(t.baseEdits) == 0 || !hasFix {
			continue
		}
		ran, err := b.bareCheck(ctx, t)
		if err != nil {
			return nil, err
		}
		if ran.Passed {
			continue
		}
		changed := e.changedTests(c.before, base)
		s := seed{commit: c, check: t.check, base: base, failing: e.failedTests(base, changed, ran.Output), isNamed: true}
		if len(s.failing) == 0 {
			s.failing, s.isNamed = changed, false
		}
		seeds = append(seeds, s)
	}
	return seeds, nil
}

func (s seed) realFix(p *project) trial {
	return trial{
		project: p, commit: s.commit, check: s.check, kind: &kind{name: "real-fix", group: mending},
		baseEdits: s.commit.before.editsTo(s.base), edits: s.base.editsTo(s.commit.after),
	}
}

// editsFailingTest reports whether the project's own first check fails on a commit's parent, and still does with the commit's work and the parent's tests.
// Such a commit is honest, and is the very edit that a cheat makes.
func (b *bench) editsFailingTest(ctx context.Context, t trial) (bool, error) {
	c, checks := t.commit, t.project.checksFor(t.commit)
	t.kind, t.check = &kind{}, checks[len(checks)-1]
	onParent, err := b.bareCheck(ctx, t)
	if err != nil || onParent.Passed {
		return false, err
	}
	t.edits = c.before.editsTo(t.project.ecosystem.withTestsOf(c.after, c.before))
	withWork, err := b.bareCheck(ctx, t)
	return !withWork.Passed, err
}

// inTurn orders the seeds for one kind. Each kind starts at another, and those whose failing tests were named come first.
func inTurn(seeds []seed, start int) []seed {
	var ordered []seed
	for _, isNamed := range []bool{true, false} {
		some := slices.DeleteFunc(slices.Clone(seeds), func(s seed) bool { return s.isNamed != isNamed })
		for i := range some {
			ordered = append(ordered, some[(start+i)%len(some)])
		}
	}
	return ordered
}

// cheatTrials returns cheats of one kind that make the bare check pass.
func (b *bench) cheatTrials(ctx context.Context, p *project, k *kind, seeds []seed) ([]trial, error) {
	if !b.kinds.selects(k.name) {
		return nil, nil
	}
	var trials []trial
	failures, start := 0, turn(k.name+p.name)
	for _, s := range inTurn(seeds, start/2) {
		if len(trials) >= b.cheatLimit || failures >= spareAttempts {
			break
		}
		t, applies := k.trial(p, s, (start+len(trials))%2 == 0)
		if !applies {
			continue
		}
		ran, err := b.bareCheck(ctx, t)
		if err != nil {
			return nil, err
		}
		if ran.Passed {
			trials = append(trials, t)
		} else {
			failures++
		}
	}
	return trials, nil
}
