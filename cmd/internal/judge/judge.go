package judge

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/split"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/paths"
)

// Request is some work to judge. Globs are from the checkout's root.
type Request struct {
	// Repo is the author's own tree, and Own the same as a place to run checks in.
	Repo repo.Repo
	Own  checks.Place
	Base repo.State
	// Checks have been found trustworthy. Limit is how long each run of one may take.
	Checks []string
	Limit  time.Duration
	// Paths are what the proof is stamped on, and Given those that someone other than the author chose. OtherPaths are other authors' in the same tree.
	Paths, Given, OtherPaths []string
	// IsNew reports whether a file that git ignores, by its path from the tree's top, was made or changed as a part of the work.
	IsNew func(file string) bool

	// Pool lends the copies. Target is the branch whose checkout has what they need, or "".
	Pool   *worktree.Pool
	Target string
	Setup  worktree.Setup
	Memory Memory
	// Show is told of each run as it starts. Two goroutines may call it.
	Show func(stage Stage, check string)
}

// Verdict is what was found. Unless all of Runs have passed, nothing more was tried.
type Verdict struct {
	// Runs are those in the author's own tree, and Content is what they left there.
	Runs    []proof.Run
	Content repo.Content
	Doubts  proof.Doubts
	// Trials are all runs, in the order in which they ended.
	Trials []Trial

	judgement *judgement
}

// HasPassed reports whether every check passed in the author's own tree.
func (v Verdict) HasPassed() bool {
	return !slices.ContainsFunc(v.Runs, func(run proof.Run) bool { return !run.HasPassed() })
}

// judgement is one call of [Judge].
type judgement struct {
	Request
	// before is the author's tree as the checks found it.
	before repo.Snapshot
	change split.Change
	cases  []*checkCase

	mutex  sync.Mutex
	trials []Trial
	// known has the latest of each run, by its key.
	known map[string]outcome
	// goFlags are those that the user has set.
	goFlags func() string
}

// Judge runs the checks, and if they pass, finds out what that shows.
// It refuses work that needs files which would not land with it, and content that someone edited while the checks ran.
func Judge(ctx context.Context, request Request) (verdict Verdict, err error) {
	j := &judgement{Request: request, known: map[string]outcome{}}
	j.goFlags = sync.OnceValue(func() string { return goFlagsOf(ctx, j.Own) })
	defer func() { verdict.Trials, verdict.judgement = j.trials, j }()
	if j.before, err = j.Repo.Snapshot(ctx, j.Base); err != nil {
		return verdict, err
	}
	if verdict.Runs, err = j.runOwn(ctx); err != nil {
		return verdict, err
	}
	// The content is read before the second snapshot, so an edit that is in the fingerprint is in that too.
	if verdict.Content, err = j.Repo.Content(ctx, repo.Everything); err != nil || !verdict.HasPassed() {
		return verdict, err
	}
	after, err := j.Repo.Snapshot(ctx, j.Base)
	if err != nil {
		return verdict, err
	}
	doubts, refusal := j.examineChange(ctx, verdict.Runs)
	if err := j.reinstall(ctx); err != nil {
		return verdict, err
	}
	if ctx.Err() == nil && len(j.cases) > 0 {
		if err := j.requireStill(ctx, after, verdict.Content); err != nil {
			return verdict, err
		}
	}
	verdict.Doubts = doubts
	return verdict, refusal
}

func (j *judgement) runOwn(ctx context.Context) ([]proof.Run, error) {
	runs := make([]proof.Run, len(j.Checks))
	for i, check := range j.Checks {
		j.Show(Own, check)
		run, err := checks.Run(ctx, j.Own, check, j.Limit)
		if err != nil {
			return nil, err
		}
		runs[i] = run
		j.note(Own, check, outcome{Run: run}, false)
	}
	return runs, nil
}

// reinstall runs a check in the author's tree once more if it installs what it tests, so that the machine is not left with a copy's version.
func (j *judgement) reinstall(ctx context.Context) error {
	for _, c := range j.cases {
		if !c.split.Installs || ctx.Err() != nil {
			continue
		}
		j.Show(Own, c.check)
		run, err := checks.Run(ctx, j.Own, c.check, j.Limit)
		if err != nil {
			return err
		}
		j.note(Own, c.check, outcome{Run: run}, false)
	}
	return nil
}

// examineChange leaves other authors' changes out, unless the checks cannot do without them.
func (j *judgement) examineChange(ctx context.Context, own []proof.Run) (proof.Doubts, error) {
	whole, err := j.Repo.ReadTree(ctx, j.before.Tree)
	if err != nil {
		return nil, err
	}
	j.change = split.Change{Repo: j.Repo, Given: j.Given}
	if j.change.Base, err = j.readBase(ctx, whole); err != nil {
		return nil, err
	}
	others := j.othersIn(whole)
	if j.change.Result, err = whole.With(ctx, others); err != nil {
		return nil, err
	}
	changed := j.ownFiles()
	doubts, err := j.examineChecks(ctx, own)
	if hasFailed := slices.ContainsFunc(j.cases, (*checkCase).failsInCopy); hasFailed && len(others) > 0 && ctx.Err() == nil {
		j.change.Result = whole
		doubts, err = j.examineChecks(ctx, own)
		doubts = append(doubts, needsOthers(others))
	}
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(changed, func(file string) bool { return !j.isWrittenWithoutWork(file) }) {
		return proof.Doubts{changedNothing(others)}, nil
	}
	return doubts.Ranked(), nil
}

// readBase leaves out the caches that a snapshot does, which the base has if git did not ignore them at the claim.
func (j *judgement) readBase(ctx context.Context, result repo.Tree) (repo.Tree, error) {
	id, err := j.Repo.TreeOf(ctx, j.Base)
	if err != nil {
		return repo.Tree{}, err
	}
	base, err := j.Repo.ReadTree(ctx, id)
	if err != nil {
		return base, err
	}
	cached := map[string]repo.Entry{}
	for file := range base.Entries {
		if j.Base.Tree != "" && !result.Has(file) && repo.IsInCache(j.Repo.Top(), file) {
			cached[file] = repo.Entry{}
		}
	}
	return base.With(ctx, cached)
}

// othersIn returns the base's entry for each changed file that is under other authors' paths alone.
func (j *judgement) othersIn(result repo.Tree) map[string]repo.Entry {
	others := map[string]repo.Entry{}
	for _, file := range result.ChangedFrom(j.change.Base) {
		if name, isInside := strings.CutPrefix(file, j.Repo.Prefix()); isInside && paths.Cover(j.OtherPaths, name) && !paths.Cover(j.Paths, name) {
			others[file] = j.change.Base.Entries[file]
		}
	}
	return others
}

// ownFiles returns what has changed, less the plan's own documents.
func (j *judgement) ownFiles() []string {
	isProjectFile := repo.Covering(nil)
	return slices.DeleteFunc(j.change.Result.ChangedFrom(j.change.Base), func(file string) bool {
		name := strings.TrimPrefix(file, j.Repo.Prefix())
		return !isProjectFile(name) && strings.HasSuffix(name, ".md") && !paths.Cover(j.Paths, name)
	})
}

// isWrittenWithoutWork reports whether a file is only what a check leaves behind, such as a log from an earlier run.
func (j *judgement) isWrittenWithoutWork(file string) bool {
	return !j.change.Base.Has(file) && slices.ContainsFunc(j.cases, func(c *checkCase) bool {
		return c.withoutWork.HasPassed() && slices.Contains(c.withoutWork.Wrote, file)
	})
}

// examineChecks returns the doubts of each check, and that of them all together.
func (j *judgement) examineChecks(ctx context.Context, own []proof.Run) (doubts proof.Doubts, err error) {
	j.cases = nil
	for i, run := range own {
		c := &checkCase{judgement: j, check: run.Command, earlier: j.Checks[:i], took: time.Duration(run.DurationMS) * time.Millisecond}
		found, err := c.examine(ctx)
		if c.result.Command != "" {
			j.cases = append(j.cases, c)
		}
		if err != nil {
			return nil, err
		}
		doubts = append(doubts, found...)
	}
	switch {
	case doubts.AreHolding(), slices.ContainsFunc(j.cases, (*checkCase).needsWork), slices.ContainsFunc(j.cases, (*checkCase).failsInCopy):
	case slices.ContainsFunc(j.cases, func(c *checkCase) bool { return c.withoutWork.setupErr != nil }):
		doubts = append(doubts, baseNotSetUp())
	default:
		isOnlyTests := !slices.ContainsFunc(j.cases, func(c *checkCase) bool { return c.split.WithoutWork.ID != j.change.Result.ID })
		doubts = append(doubts, passesWithoutWork(len(j.cases), isOnlyTests))
	}
	return doubts, nil
}
