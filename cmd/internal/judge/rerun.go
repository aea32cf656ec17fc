package judge

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/shell"
	"github.com/sinaris/sinaris/cmd/internal/split"
	"github.com/sinaris/sinaris/cmd/internal/testreport"
	"github.com/sinaris/sinaris/domain/proof"
)

// Rerun is a run of a check whose work is done, and so has no base to be compared with.
type Rerun struct {
	run     proof.Run
	ranNone bool
}

// RunAgain runs a check in a checkout, with no memory. A failure would blame a task, so it counts only if it comes twice.
func RunAgain(ctx context.Context, here repo.Repo, check string, limit time.Duration) (Rerun, error) {
	rerun, err := runHeard(ctx, here, check, limit)
	if err != nil || rerun.run.HasPassed() {
		return rerun, err
	}
	run, err := checks.Run(ctx, here, check, limit)
	return Rerun{run: run}, err
}

func runHeard(ctx context.Context, here repo.Repo, check string, limit time.Duration) (Rerun, error) {
	uncut, reader := shell.Uncut(check), testreport.NewReader(here.Top(), false)
	run, err := checks.RunWatched(ctx, here, uncut, limit, reader)
	if run.Command = check; err != nil || !run.HasPassed() || !reader.Report().RanNone() {
		return Rerun{run: run}, err
	}
	isHidden, err := hidesOutput(ctx, here, uncut)
	return Rerun{run: run, ranNone: !isHidden}, err
}

func hidesOutput(ctx context.Context, here repo.Repo, check string) (bool, error) {
	now, err := here.Snapshot(ctx, repo.State{})
	if err != nil {
		return false, err
	}
	tree, err := here.ReadTree(ctx, now.Tree)
	if err != nil {
		return false, err
	}
	s, err := split.Change{Repo: here, Base: tree, Result: tree}.For(ctx, check)
	return s.HidesOutput, err
}

// After returns the run for one task, given the last proof of its check or nil, and any doubt that is new.
// A check that passes because its tests have gone has broken. If they were never seen to run, as in a proof that was not judged, it is only weak.
func (r Rerun) After(last *proof.Proof) (proof.Run, proof.Doubts) {
	run := r.run
	switch {
	case !r.ranNone || (last != nil && last.Doubts.AreHolding()):
		return run, nil
	case last == nil || last.Content == "" || last.Doubts.Has(proof.ReportedOnly):
		return run, proof.Doubts{noTestRan(run.Command)}
	}
	run.ExitStatus = 1
	run.Output += "sinaris: this exited with 0, and counts as failed: its runner says that no test ran, so the tests that proved the task are gone\n"
	return run, nil
}
