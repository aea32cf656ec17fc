package judge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/testreport"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
)

// Stage is the content that a check is run on.
type Stage string

// The stages. The package's doc says what each asks. Undone is the result less one hunk of the work.
const (
	Own         Stage = "own"
	Result      Stage = "result"
	WithoutWork Stage = "without_work"
	OldTests    Stage = "old_tests"
	Base        Stage = "base"
	Undone      Stage = "undone"
)

// Words returns where a check runs, as that reads after the check.
func (s Stage) Words() string {
	return map[Stage]string{
		Own: "in your tree", Result: "in a clean copy", WithoutWork: "without the work", OldTests: "with the base's tests", Base: "on the base",
		Undone: "with one hunk undone",
	}[s]
}

// Trial is one run of a check, as a report shows it.
type Trial struct {
	Stage      Stage  `json:"name" enum:"own,result,without_work,old_tests,base"`
	Check      string `json:"check"`
	ExitStatus int32  `json:"exit_code"`
	TimedOut   bool   `json:"timed_out,omitempty"`
	DurationMS int64  `json:"duration_ms"`
	// Remembered says that it was made earlier, on the same content. SetupFailed says that it could not be made.
	Remembered  bool `json:"remembered"`
	SetupFailed bool `json:"setup_failed,omitempty"`
	// WithIgnored says that the copy was given files that git ignores.
	WithIgnored bool `json:"with_ignored_files,omitempty"`
	// Tests are what the runner counted, if one did.
	Tests *testreport.Counts `json:"tests,omitempty"`
}

// Words says where it ran.
func (t Trial) Words() string {
	if t.WithIgnored {
		return t.Stage.Words() + ", given ignored files"
	}
	return t.Stage.Words()
}

// outcome is a run in a copy. The zero value is one that has not been made.
type outcome struct {
	proof.Run
	Report testreport.Report `json:"report"`
	// Wrote are the files that it left changed, of those that git does not ignore.
	Wrote []string `json:"wrote,omitempty"`
	// setupErr is why the check was not run.
	setupErr error
	hadLoan  bool
}

// HasPassed and hasFailed are both false for a check that was not run.
func (o outcome) HasPassed() bool { return o.Command != "" && o.setupErr == nil && o.Run.HasPassed() }
func (o outcome) hasFailed() bool { return o.Command != "" && o.setupErr == nil && !o.Run.HasPassed() }

// manner is how a copy is prepared for a check. The zero value is the usual way.
type manner struct {
	// isPlain leaves out all that helps to hear from runners, which a check may not put up with.
	isPlain bool
	// followsEarlier runs the task's earlier checks first, since one may build what this one needs.
	followsEarlier bool
	// loan is files from the author's tree that git does not carry.
	loan       []string
	skipsSetup bool
}

func (c *checkCase) try(ctx context.Context, stage Stage, tree repo.Tree, command string) (outcome, error) {
	return c.tryIn(ctx, c.manner, stage, tree, command)
}

// tryIn runs a command on a tree, unless its outcome is known.
func (c *checkCase) tryIn(ctx context.Context, m manner, stage Stage, tree repo.Tree, command string) (outcome, error) {
	key := c.keyOf(m, tree, command)
	if known, isKnown := c.recall(key, m, stage); isKnown {
		return known, nil
	}
	made, err := c.run(ctx, m, stage, tree, command)
	if err == nil {
		c.keep(key, m, stage, made)
	}
	return made, err
}

// tryBeside is for a run that another may get in the way of, so its failure says nothing.
func (c *checkCase) tryBeside(ctx context.Context, stage Stage, tree repo.Tree) error {
	key := c.keyOf(manner{}, tree, c.check)
	if _, isKnown := c.recall(key, manner{}, stage); isKnown {
		return nil
	}
	made, err := c.run(ctx, manner{}, stage, tree, c.check)
	if err == nil && made.HasPassed() {
		c.keep(key, manner{}, stage, made)
	}
	return err
}

// keyOf has all that an outcome depends on, but for a loan's content.
func (c *checkCase) keyOf(m manner, tree repo.Tree, command string) string {
	var earlier []string
	if m.followsEarlier {
		earlier = c.earlier
	}
	listens := !m.isPlain && !c.split.HidesOutput
	return fmt.Sprintf("%q", []any{
		command, tree.ID, c.Repo.CommonFolder(), c.Repo.Prefix(), c.Setup.Command, earlier, toolVariables(c.Own),
		fmt.Sprint(m.isPlain, listens, c.split.RunsGoTest, len(m.loan), m.skipsSetup),
	})
}

// recall takes an earlier failure only for the run without the work, where it blames no one.
func (c *checkCase) recall(key string, m manner, stage Stage) (outcome, bool) {
	c.mutex.Lock()
	known, isKnown := c.known[key]
	c.mutex.Unlock()
	if isKnown || len(m.loan) > 0 {
		return known, isKnown
	}
	known, isKnown = c.Memory.recall(key)
	if !isKnown || (!known.HasPassed() && stage != WithoutWork) {
		return outcome{}, false
	}
	c.note(stage, known.Command, known, true)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.known[key] = known
	return known, true
}

func (c *checkCase) keep(key string, m manner, stage Stage, made outcome) {
	if isForLater := made.HasPassed() || (stage == WithoutWork && made.hasFailed() && !made.TimedOut); isForLater && len(m.loan) == 0 {
		c.Memory.keep(key, made)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.known[key] = made
}

// forgetFailures has each run that failed be made again when it is next asked for.
func (j *judgement) forgetFailures() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	maps.DeleteFunc(j.known, func(_ string, known outcome) bool { return known.hasFailed() })
}

func (j *judgement) note(stage Stage, check string, made outcome, isRemembered bool) {
	trial := Trial{
		Stage: stage, Check: check, ExitStatus: made.ExitStatus, TimedOut: made.TimedOut, DurationMS: made.DurationMS,
		Remembered: isRemembered, SetupFailed: made.setupErr != nil, WithIgnored: made.hadLoan,
	}
	if made.Report.HasRunner {
		trial.Tests = &made.Report.Counts
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.trials = append(j.trials, trial)
}

func (c *checkCase) run(ctx context.Context, m manner, stage Stage, tree repo.Tree, command string) (made outcome, err error) {
	clean, err := c.Pool.BorrowCopy(ctx, c.Repo, c.Target, worktree.Loan{Files: m.loan, Withholds: c.IsNew})
	if err != nil {
		return made, err
	}
	defer clean.Return()
	commit, err := c.Repo.CommitOf(ctx, tree.ID)
	if err != nil {
		return made, err
	}
	if err := clean.Fill(ctx, commit); err != nil {
		return made, err
	}
	setup := c.Setup
	if m.skipsSetup {
		setup = worktree.Setup{}
	}
	if made.setupErr = clean.SetUp(ctx, setup); made.setupErr == nil {
		c.Show(stage, command)
		made, err = c.runIn(ctx, clean, m, command, c.limitOf(stage))
	} else if _, isRefusal := errors.AsType[*domain.Error](made.setupErr); !isRefusal || ctx.Err() != nil {
		return made, made.setupErr
	}
	if made.Command, made.hadLoan = command, len(m.loan) > 0; err == nil {
		c.note(stage, command, made, false)
	}
	return made, err
}

// limitOf ends a run early that lacks some of the work, and hangs for it.
func (c *checkCase) limitOf(stage Stage) time.Duration {
	const slowdown = 5
	usual := slowdown * max(c.took, time.Duration(c.result.DurationMS)*time.Millisecond)
	switch stage {
	case WithoutWork:
		return min(c.Limit, time.Minute+usual)
	case Undone:
		return min(c.Limit, 10*time.Second+usual)
	default:
		return c.Limit
	}
}

func (c *checkCase) runIn(ctx context.Context, clean *worktree.Copy, m manner, command string, limit time.Duration) (made outcome, err error) {
	if err := makeRoot(clean); err != nil {
		return made, err
	}
	if m.followsEarlier {
		for _, earlier := range c.earlier {
			if _, err := checks.Run(ctx, clean, c.movedTo(clean.Top(), earlier), limit); err != nil {
				return made, err
			}
		}
	}
	if made.Run, made.Report, err = c.listen(ctx, clean, m, command, limit); err != nil {
		return made, err
	}
	made.Wrote, _ = clean.DirtyFiles(ctx) // A check may have broken the copy, which is then made anew.
	return made, nil
}
